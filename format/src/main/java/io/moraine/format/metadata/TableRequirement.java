package io.moraine.format.metadata;

import java.util.function.Consumer;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdateRequirement;

/**
 * A requirement of the catalog's own commits, which the REST protocol cannot state.
 *
 * @param check sees the table that the commit would change, and throws to refuse it
 */
public record TableRequirement(Consumer<TableMetadata> check) implements UpdateRequirement {
  @Override
  public void validate(TableMetadata base) {
    check.accept(base);
  }
}

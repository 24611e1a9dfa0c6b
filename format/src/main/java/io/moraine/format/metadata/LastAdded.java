package io.moraine.format.metadata;

import static java.util.Objects.requireNonNullElse;

import java.util.Optional;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UnboundPartitionSpec;
import org.apache.iceberg.UnboundSortOrder;
import org.jspecify.annotations.Nullable;

/**
 * Applies updates in which -1 means "the one added last". Iceberg's builder loses track of that
 * when the added schema, spec or sort order equals one that the table already has.
 */
final class LastAdded {
  private static final int LAST = -1;

  private final TableMetadata base;
  private Schema currentSchema;
  private @Nullable Schema addedSchema;
  private Optional<Integer> existingSchemaId = Optional.empty();
  private Optional<Integer> existingSpecId = Optional.empty();
  private Optional<Integer> existingOrderId = Optional.empty();

  LastAdded(TableMetadata base) {
    this.base = base;
    this.currentSchema = base.schema();
  }

  void apply(MetadataUpdate update, TableMetadata.Builder builder) {
    resolve(update).applyTo(builder);
    if (update instanceof MetadataUpdate.AddSchema add) {
      addedSchema = add.schema();
      existingSchemaId =
          base.schemas().stream()
              .filter(add.schema()::sameSchema)
              .map(Schema::schemaId)
              .findFirst();
    } else if (update instanceof MetadataUpdate.SetCurrentSchema set) {
      currentSchema =
          base.schemasById()
              .getOrDefault(set.schemaId(), requireNonNullElse(addedSchema, currentSchema));
    } else if (update instanceof MetadataUpdate.AddPartitionSpec add) {
      existingSpecId = existingId(add.spec());
    } else if (update instanceof MetadataUpdate.AddSortOrder add) {
      existingOrderId = existingId(add.sortOrder());
    }
  }

  private MetadataUpdate resolve(MetadataUpdate update) {
    if (update instanceof MetadataUpdate.SetCurrentSchema set && set.schemaId() == LAST) {
      return new MetadataUpdate.SetCurrentSchema(existingSchemaId.orElse(LAST));
    }
    if (update instanceof MetadataUpdate.SetDefaultPartitionSpec set && set.specId() == LAST) {
      return new MetadataUpdate.SetDefaultPartitionSpec(existingSpecId.orElse(LAST));
    }
    if (update instanceof MetadataUpdate.SetDefaultSortOrder set && set.sortOrderId() == LAST) {
      return new MetadataUpdate.SetDefaultSortOrder(existingOrderId.orElse(LAST));
    }
    return update;
  }

  private Optional<Integer> existingId(UnboundPartitionSpec added) {
    return base.specs().stream()
        .filter(added.bind(currentSchema)::compatibleWith)
        .map(PartitionSpec::specId)
        .findFirst();
  }

  private Optional<Integer> existingId(UnboundSortOrder added) {
    return base.sortOrders().stream()
        .filter(added.bind(currentSchema)::sameOrder)
        .map(SortOrder::orderId)
        .findFirst();
  }
}

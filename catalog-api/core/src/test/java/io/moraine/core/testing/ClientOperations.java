package io.moraine.core.testing;

import io.moraine.core.access.Access;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.table.Tables;
import io.moraine.format.metadata.MetadataFile;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.UpdateRequirements;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.rest.requests.UpdateTableRequest;

/** Loads and commits one table as Iceberg's REST client does, without HTTP. */
final class ClientOperations implements TableOperations {
  private final TestLake lake;
  private final String revision;
  private final Name name;
  private BiFunction<TableMetadata, List<MetadataUpdate>, List<UpdateRequirement>> requirements =
      UpdateRequirements::forUpdateTable;
  private TableMetadata current;

  ClientOperations(TestLake lake, String revision, Name name) {
    this.lake = lake;
    this.revision = revision;
    this.name = name;
    this.current = lake.parse(lake.catalog().tables().load(Access.ALL, revision, name));
  }

  ClientOperations replacing() {
    requirements = UpdateRequirements::forReplaceTable;
    return this;
  }

  @Override
  public TableMetadata current() {
    return current;
  }

  @Override
  public TableMetadata refresh() {
    MetadataFile<TableMetadata> file = lake.catalog().tables().load(Access.ALL, revision, name);
    if (!file.location().equals(current.metadataFileLocation())) {
      current = lake.parse(file);
    }
    return current;
  }

  @Override
  public void commit(TableMetadata base, TableMetadata updated) {
    UpdateTableRequest request =
        new UpdateTableRequest(requirements.apply(base, updated.changes()), updated.changes());
    try {
      current =
          lake.parse(
              lake.catalog().tables().commit(lake.on(revision), new Tables.Update(name, request)));
    } catch (CatalogException e) {
      throw e.code() == ErrorCode.COMMIT_CONFLICT
          ? new CommitFailedException(e, "%s", e.getMessage())
          : e;
    }
  }

  @Override
  public FileIO io() {
    return new ClientFileIO();
  }

  @Override
  public String metadataFileLocation(String fileName) {
    return current.location() + "/metadata/" + fileName;
  }

  @Override
  public LocationProvider locationProvider() {
    return LocationProviders.locationsFor(current.location(), current.properties());
  }
}

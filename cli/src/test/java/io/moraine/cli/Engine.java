package io.moraine.cli;

import io.moraine.client.api.ApiHeaders;
import io.moraine.testkit.MoraineServer;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SessionCatalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.apache.iceberg.types.Types;

/** Writes tables on one branch through Iceberg's own client. Its appends write no data file. */
final class Engine implements AutoCloseable {
  static final Schema SCHEMA =
      new Schema(
          List.of(
              Types.NestedField.required(1, "id", Types.LongType.get()),
              Types.NestedField.optional(2, "amount", Types.IntegerType.get(), "In cents"),
              Types.NestedField.optional(3, "day", Types.DateType.get())),
          Set.of(1));

  private final SessionCatalog.SessionContext caller = SessionCatalog.SessionContext.createEmpty();
  private final RESTSessionCatalog rest =
      new RESTSessionCatalog(
          settings ->
              HTTPClient.builder(settings)
                  .uri(settings.get("uri"))
                  .withHeader(ApiHeaders.AUTHOR, "loader")
                  .build(),
          (context, settings) -> new LocalFiles());

  Engine(MoraineServer server, String branch) {
    rest.initialize("lake", Map.of("uri", server.icebergUrl().toString(), "warehouse", branch));
  }

  Catalog catalog() {
    return rest.asCatalog(caller);
  }

  void createNamespace(String name) {
    rest.createNamespace(caller, Namespace.of(name));
  }

  Table create(String name) {
    return catalog().createTable(TableIdentifier.parse(name), SCHEMA);
  }

  void createView(String name, String sql) {
    rest.buildView(caller, TableIdentifier.parse(name))
        .withSchema(SCHEMA.select("id"))
        .withDefaultNamespace(TableIdentifier.parse(name).namespace())
        .withQuery("spark", sql)
        .create();
  }

  Table table(String name) {
    return catalog().loadTable(TableIdentifier.parse(name));
  }

  void append(String name, long rows) {
    Table table = table(name);
    table
        .newAppend()
        .appendFile(
            DataFiles.builder(table.spec())
                .withPath(table.location() + "/data/" + UUID.randomUUID() + ".parquet")
                .withFileSizeInBytes(rows * 100)
                .withRecordCount(rows)
                .build())
        .commit();
  }

  @Override
  public void close() throws IOException {
    rest.close();
  }

  private static final class LocalFiles implements FileIO {
    private static final long serialVersionUID = 1;

    @Override
    public InputFile newInputFile(String location) {
      return org.apache.iceberg.Files.localInput(location);
    }

    @Override
    public OutputFile newOutputFile(String location) {
      return org.apache.iceberg.Files.localOutput(location.replaceFirst("^file:", ""));
    }

    @Override
    public void deleteFile(String location) {}
  }
}

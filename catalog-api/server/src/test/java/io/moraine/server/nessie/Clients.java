package io.moraine.server.nessie;

import io.moraine.format.storage.LocalFileIO;
import io.moraine.testkit.MoraineServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.StreamSupport;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.nessie.NessieCatalog;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.projectnessie.client.NessieClientBuilder;
import org.projectnessie.client.api.MergeReferenceBuilder;
import org.projectnessie.client.api.NessieApiV2;
import org.projectnessie.error.NessieNotFoundException;
import org.projectnessie.model.Branch;

/** Real clients of one server, with a token if it needs one. */
record Clients(MoraineServer server, Path warehouse, String token) {
  static final Schema SCHEMA =
      new Schema(Types.NestedField.optional(1, "id", Types.LongType.get()));

  Clients as(String other) {
    return new Clients(server, warehouse, other);
  }

  NessieApiV2 api() {
    Map<String, String> settings = new HashMap<>();
    connection().forEach((key, value) -> settings.put("nessie." + key, value));
    return NessieClientBuilder.createClientBuilderFromSystemSettings(settings::get)
        .build(NessieApiV2.class);
  }

  NessieCatalog nessie(String branch) {
    return nessie("nessie", branch, Map.of());
  }

  NessieCatalog nessie(String name, String branch, Map<String, String> more) {
    Map<String, String> settings = connection();
    settings.put("ref", branch);
    settings.put("warehouse", warehouse.toUri().toString());
    settings.put("io-impl", LocalFileIO.class.getName());
    settings.putAll(more);
    NessieCatalog catalog = new NessieCatalog();
    catalog.initialize(name, settings);
    return catalog;
  }

  RESTCatalog rest(String branch) {
    Map<String, String> settings = new HashMap<>();
    settings.put("uri", server.icebergUrl().toString());
    settings.put("warehouse", branch);
    settings.put("io-impl", LocalFileIO.class.getName());
    if (token != null) {
      settings.put("header.Authorization", "Bearer " + token);
    }
    RESTCatalog catalog = new RESTCatalog();
    catalog.initialize("rest", settings);
    return catalog;
  }

  private Map<String, String> connection() {
    Map<String, String> settings = new HashMap<>();
    settings.put("uri", server.url() + "/api/v2");
    settings.put("client-builder-name", "HTTP");
    if (token != null) {
      settings.put("authentication.type", "BEARER");
      settings.put("authentication.token", token);
    }
    return settings;
  }

  /** A file that is only listed: neither a commit nor a merge opens it. */
  static DataFile file(Table table, String name) {
    return DataFiles.builder(table.spec())
        .withPath(table.location() + "/data/" + name + ".parquet")
        .withFileSizeInBytes(10)
        .withRecordCount(1)
        .build();
  }

  /** The file is there, if empty, as a commit looks for it once garbage has been collected. */
  static void append(Table table, String name) {
    DataFile file = file(table, name);
    try {
      table.io().newOutputFile(file.location()).createOrOverwrite().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    table.newFastAppend().appendFile(file).commit();
  }

  /** The names of the files that a scan reads. */
  static List<String> files(Table table) {
    try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
      return StreamSupport.stream(tasks.spliterator(), false)
          .map(task -> task.file().location().replaceAll(".*/|\\.parquet", ""))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static TableMetadata metadata(Table table) {
    return ((HasTableOperations) table).operations().current();
  }

  static Branch head(NessieApiV2 api, String branch) throws NessieNotFoundException {
    return (Branch) api.getReference().refName(branch).get();
  }

  static MergeReferenceBuilder merge(NessieApiV2 api, String source, String target)
      throws NessieNotFoundException {
    return api.mergeRefIntoBranch().fromRef(head(api, source)).branch(head(api, target));
  }
}

package io.moraine.examples;

import static io.moraine.examples.S3Calls.get;
import static io.moraine.examples.S3Calls.keyIn;
import static io.moraine.examples.S3Calls.list;
import static io.moraine.examples.S3Calls.put;
import static io.moraine.examples.S3Calls.s3;
import static io.moraine.examples.S3Calls.uploadInParts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.moraine.testkit.ChildProcess;
import io.moraine.testkit.Exit;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.PackagedProgram;
import io.moraine.testkit.Programs;
import io.moraine.testkit.S3Server;
import io.moraine.testkit.Secured;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.Tag;

/** Engines whose only keys are ones that SeaweedFS does not know. */
class StorageAccessIT {
  private static final String VENDING = "vended-credentials";
  private static final String SIGNING = "remote-signing";
  private static final String HEADER = "X-Iceberg-Access-Delegation";
  private static final String BUCKET = S3Server.BUCKET;
  private static final Schema SCHEMA =
      new Schema(Types.NestedField.optional(1, "id", Types.LongType.get()));
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  @TempDir static Path folder;
  private static S3Server store;
  private static MoraineServer server;

  private final List<RESTCatalog> catalogs = new ArrayList<>();
  private String namespace;
  private String writer;
  private String reader;
  private RESTCatalog admin;

  /** A server of this class's own, on the shared S3. */
  private void join(Lake lake) {
    if (server == null) {
      store = lake.s3().orElseThrow();
      server =
          Secured.withTokens(MoraineServer.builder(folder.resolve("data")))
              .warehouse(store, "keyless")
              .flags(
                  "--storage-access",
                  VENDING + "," + SIGNING,
                  "--sts-role",
                  S3Server.ROLE,
                  "--allow-location",
                  store.location("chosen"))
              .start();
    }
    namespace = lake.namespace();
    writer = Secured.token(server, namespace + "-writer", "write main " + namespace);
    reader = Secured.token(server, namespace + "-reader", "read main " + namespace);
    admin = iceberg(Secured.ADMIN_TOKEN, VENDING);
    admin.createNamespace(Namespace.of(namespace));
  }

  @AfterEach
  void closeCatalogs() throws IOException {
    for (RESTCatalog catalog : catalogs) {
      catalog.close();
    }
  }

  @AfterAll
  static void stop() {
    if (server != null) {
      server.close();
    }
  }

  @LakeTest(on = Storage.S3)
  void enginesWorkWithVendedCredentials(Lake lake) throws IOException {
    join(lake);
    enginesWork(VENDING);
  }

  @LakeTest(on = Storage.S3)
  void enginesWorkWithRemoteSigning(Lake lake) throws IOException {
    join(lake);
    enginesWork(SIGNING);
  }

  private void enginesWork(String mode) throws IOException {
    Map<String, String> planning = properties(reader, mode);
    planning.put("scan-planning-mode", "server");
    try (Spark writing = new Spark(properties(writer, mode), namespace);
        Spark reading = new Spark(planning, namespace)) {
      writing.sql(
          """
          CREATE TABLE orders PARTITIONED BY (shop)
          TBLPROPERTIES ('format-version' = '3', 'write.delete.mode' = 'merge-on-read')
          AS SELECT id, if(id < 3, 'a/b 100%', 'ü+=*') AS shop FROM range(1, 5, 1, 1)
          """,
          "DELETE FROM orders WHERE id = 2");
      // The task has written a file when it fails, and cannot remove it.
      assertThatThrownBy(
              () ->
                  writing.sql(
                      "INSERT INTO orders SELECT if(id < 9, id, raise_error('bad row')), 'x' FROM"
                          + " range(8, 10, 1, 1)"))
          .hasMessageContaining("bad row");

      assertThat(
              python(
                  mode,
                  """
                  orders = catalog.load_table((namespace, "orders"))
                  print(sorted(orders.scan().to_arrow()["id"].to_pylist()))
                  rows = pa.table({"id": [7], "shop": ["a/b 100% ü"]})
                  with catalog.create_table_transaction((namespace, "shops"), rows.schema) as staged:
                      with staged.update_spec() as spec:
                          spec.add_identity("shop")
                      staged.append(rows)
                  catalog.load_table((namespace, "shops")).append(rows)
                  catalog.properties["rest-scan-planning-enabled"] = "true"
                  print(catalog.load_table((namespace, "shops")).scan("id > 5").to_arrow()["id"].to_pylist())
                  """))
          .containsExactly("[1, 3, 4]", "[7, 7]");

      assertThat(reading.rows("SELECT * FROM orders ORDER BY id"))
          .containsExactly("1 a/b 100%", "3 ü+=*", "4 ü+=*");
      assertThat(reading.rows("SELECT id FROM orders WHERE shop = 'a/b 100%' LIMIT 1"))
          .containsExactly("1");
      assertThat(reading.rows("SELECT * FROM shops"))
          .containsExactly("7 a/b 100% ü", "7 a/b 100% ü");
    }
  }

  @LakeTest(on = Storage.S3)
  void anEngineThatDoesNotAskHasNoAccess(Lake lake) throws Exception {
    join(lake);
    Table table = iceberg(writer, "none").createTable(name("t"), SCHEMA);

    assertThatThrownBy(() -> put(s3(table), keyIn(table, "file"))).hasMessageContaining("403");
    assertThat(send(HttpRequest.newBuilder(store.endpoint().resolve("/" + BUCKET))).statusCode())
        .isEqualTo(403);
  }

  @LakeTest(on = Storage.S3)
  void aCommitIsRetriedWithoutItsCleanUp(Lake lake) {
    join(lake);
    for (String mode : List.of(VENDING, SIGNING)) {
      Table table = iceberg(writer, mode).createTable(name(mode), SCHEMA);
      Transaction late = table.newTransaction();
      late.newAppend().appendFile(fileOf(table, "late")).commit();
      table.newAppend().appendFile(fileOf(table, "early")).commit();

      late.commitTransaction();

      table.refresh();
      assertThat(table.newScan().planFiles()).hasSize(2);
      assertThat(list(s3(table), keyIn(table, "")))
          .filteredOn(key -> key.contains("/snap-"))
          .hasSize(3);
    }
  }

  @LakeTest(on = Storage.S3)
  void aPlanReadsNoOtherTablesManifests(Lake lake) throws Exception {
    join(lake);
    Table secret = admin.createTable(name("secret"), SCHEMA);
    secret.newAppend().appendFile(fileOf(secret, "hidden")).commit();
    admin.createTable(name("t"), SCHEMA);
    String snapshot = SnapshotParser.toJson(secret.currentSnapshot());
    json(
        call(
            writer,
            "t",
            "{'requirements':[],'updates':[{'action':'add-snapshot','snapshot':%s}]}"
                .formatted(snapshot)));

    assertThat(call(reader, "secret/plan", "{}").body())
        .contains("hidden.parquet", "s3.session-token");
    assertThat(
            call(
                    reader,
                    "t/plan",
                    "{'snapshot-id':%d}".formatted(secret.currentSnapshot().snapshotId()))
                .statusCode())
        .isEqualTo(403);
  }

  private static DataFile fileOf(Table table, String name) {
    return DataFiles.builder(table.spec())
        .withPath(table.location() + "/" + name + ".parquet")
        .withRecordCount(1)
        .withFileSizeInBytes(1)
        .build();
  }

  @LakeTest(on = Storage.S3)
  void theCliNeedsNoKeys(Lake lake) throws IOException {
    join(lake);
    moraine(
        writer,
        "load",
        namespace + ".cli",
        Files.writeString(folder.resolve("rows.csv"), "id\n1\n2\n").toString());

    assertThat(moraine(reader, "cat", namespace + ".cli", "--format", "csv"))
        .containsExactly("id", "1", "2");
  }

  @LakeTest(on = Storage.S3)
  void accessEndsAtTheTablesFolder(Lake lake) {
    join(lake);
    for (String mode : List.of(VENDING, SIGNING)) {
      Table secret = admin.createTable(name("secret-" + mode), SCHEMA);
      String foreign = keyIn(secret, "data/file");
      put(s3(secret), foreign);
      Table table = iceberg(writer, mode).createTable(name(mode), SCHEMA);
      S3Client s3 = s3(table);
      String own = keyIn(table, "data/a b+%20ü");
      String metadata =
          ((HasTableOperations) table)
              .operations()
              .current()
              .metadataFileLocation()
              .split("/", 4)[3];

      put(s3, own);
      assertThat(get(s3, own)).isEqualTo("rows");
      assertThat(list(s3, keyIn(table, ""))).containsExactlyInAnyOrder(own, metadata);
      uploadInParts(s3, keyIn(table, "data/large"));
      assertThat(get(s3, keyIn(table, "data/large"))).isEqualTo("part");

      String climbing = keyIn(table, "../" + foreign.split("/", 4)[3]);
      assertRefused(
          mode,
          List.of(
              () -> get(s3, foreign),
              () -> get(s3, climbing),
              () -> put(s3, climbing),
              () -> put(s3, foreign + "2"),
              () -> put(s3, keyIn(table, "").replaceFirst("/$", "-sibling/file")),
              () -> put(s3, metadata),
              () -> put(s3, keyIn(table, "metadata/9.gz.metadata.json")),
              () -> s3.createMultipartUpload(request -> request.bucket(BUCKET).key(metadata)),
              () -> list(s3, "keyless/"),
              () -> list(s3, keyIn(table, "").replaceFirst("/$", "")),
              () -> s3.deleteObject(request -> request.bucket(BUCKET).key(own)),
              () ->
                  s3.deleteObjects(
                      request ->
                          request
                              .bucket(BUCKET)
                              .delete(
                                  delete ->
                                      delete.objects(ObjectIdentifier.builder().key(own).build()))),
              () -> s3.putObjectAcl(request -> request.bucket(BUCKET).key(own).acl("public-read")),
              () ->
                  s3.putObjectTagging(
                      request ->
                          request
                              .bucket(BUCKET)
                              .key(own)
                              .tagging(
                                  tags -> tags.tagSet(Tag.builder().key("a").value("b").build()))),
              () -> s3.getBucketPolicy(request -> request.bucket(BUCKET))));

      S3Client reading = s3(iceberg(reader, mode).loadTable(name(mode)));
      S3Client past = s3(iceberg(writer, mode).loadTable(name(mode + "@main")));
      assertThat(get(reading, keyIn(table, "data/large"))).isEqualTo("part");
      assertRefused(mode, List.of(() -> put(reading, own + "2"), () -> put(past, own + "2")));
    }
  }

  @LakeTest(on = Storage.S3)
  void aSignatureNeitherReplacesNorCopies(Lake lake) throws Exception {
    join(lake);
    Table table = iceberg(writer, SIGNING).createTable(name("t"), SCHEMA);
    S3Client s3 = s3(table);
    String source = keyIn(table, "source");
    put(s3, source);
    assertRefused(
        SIGNING,
        List.of(
            () -> put(s3, source),
            () -> uploadInParts(s3, source),
            () ->
                s3.copyObject(
                    request ->
                        request
                            .sourceBucket(BUCKET)
                            .sourceKey(source)
                            .destinationBucket(BUCKET)
                            .destinationKey(source + "2"))));

    JsonNode signed =
        json(
            call(
                writer,
                "t/sign",
                "{'region':'us-east-1','method':'PUT','headers':{},'uri':'%s/%s/%s'}"
                    .formatted(store.endpoint(), BUCKET, keyIn(table, "new"))));
    HttpRequest.Builder put =
        HttpRequest.newBuilder(URI.create(signed.get("uri").asText()))
            .version(HttpClient.Version.HTTP_1_1)
            .PUT(HttpRequest.BodyPublishers.noBody());
    signed.get("headers").properties().stream()
        .filter(header -> !header.getKey().equals("host"))
        .forEach(header -> put.header(header.getKey(), header.getValue().get(0).asText()));

    assertThat(send(put.copy().setHeader("x-amz-copy-source", BUCKET + "/" + source)).statusCode())
        .isEqualTo(403);
    assertThat(send(put.copy().setHeader("if-none-match", "")).statusCode()).isEqualTo(403);
    assertThat(send(put).statusCode()).isEqualTo(200);
    assertThat(send(put).statusCode()).isEqualTo(412);
  }

  @LakeTest(on = Storage.S3)
  void aCloneReadsItsSourcesFilesAndNoMore(Lake lake) {
    join(lake);
    Table source = admin.createTable(name("source"), SCHEMA);
    put(s3(source), keyIn(source, "data/file"));
    admin
        .buildTable(name("clone"), SCHEMA)
        .withProperty("moraine.folder.1", source.location())
        .create();

    for (String mode : List.of(VENDING, SIGNING)) {
      S3Client s3 = s3(iceberg(writer, mode).loadTable(name("clone")));
      assertThat(get(s3, keyIn(source, "data/file"))).isEqualTo("rows");
      assertRefused(
          mode,
          List.of(() -> put(s3, keyIn(source, "data/new")), () -> list(s3, keyIn(source, ""))));
    }
  }

  @LakeTest(on = Storage.S3)
  void aFolderThatHoldsOthersIsNotOpened(Lake lake) throws Exception {
    join(lake);
    Map<String, String> outcomes = new LinkedHashMap<>();
    outcomes.put("chosen/a/b/inner", "s3.session-token");
    outcomes.put("chosen/a", "holds another table's folder");
    outcomes.put("chosen", "is or holds the warehouse");
    outcomes.put("keyless", "is or holds the warehouse");
    outcomes.put("chosen/*", "special in a policy");
    int count = 0;
    for (Map.Entry<String, String> outcome : outcomes.entrySet()) {
      String table = "t" + count++;
      admin.buildTable(name(table), SCHEMA).withLocation(store.location(outcome.getKey())).create();
      assertThat(call(reader, table + "/credentials", null).body()).contains(outcome.getValue());
      assertThat(json(call(reader, table, null)).has("storage-credentials")).isEqualTo(count == 1);
    }
  }

  @LakeTest(on = Storage.S3)
  void credentialsFollowTheGrants(Lake lake) throws Exception {
    join(lake);
    admin.createTable(name("t"), SCHEMA);
    HttpResponse<String> loaded = call(reader, "t", null);
    String tag = loaded.headers().firstValue("ETag").orElseThrow();
    JsonNode config = json(loaded).get("config");

    assertThat(loaded.headers().allValues("Cache-Control")).containsExactly("no-store");
    assertThat(send(request(reader, "t").header("If-None-Match", tag)).statusCode()).isEqualTo(304);
    assertThat(
            json(send(request(reader, "t").setHeader(HEADER, "other").header("If-None-Match", tag)))
                .get("config"))
        .isEmpty();
    assertThat(json(call(reader, "t/credentials", null)).at("/storage-credentials/0/config"))
        .isEqualTo(config);

    // Credentials that are about to end make Iceberg's client ask for new ones.
    Map<String, String> ending = properties(reader, VENDING);
    config
        .properties()
        .forEach(property -> ending.put(property.getKey(), property.getValue().asText()));
    ending.putAll(
        Map.of(
            "s3.session-token-expires-at-ms",
            "0",
            "s3.secret-access-key",
            "old",
            "s3.path-style-access",
            "true"));
    try (var io = new S3FileIO()) {
      io.initialize(ending);
      assertThat(io.newInputFile(json(loaded).get("metadata-location").asText()).exists()).isTrue();
    }

    Secured.grant(server, namespace + "-reader", "write main " + namespace);
    assertThat(
            json(send(request(reader, "t").header("If-None-Match", tag)))
                .at("/config/s3.session-token"))
        .isNotEqualTo(config.get("s3.session-token"));
    String stranger = Secured.token(server, namespace + "-stranger", "read main other");
    for (String route : List.of("t/credentials", "t/plan/any")) {
      assertThat(call(stranger, route, null).statusCode()).isEqualTo(403);
    }
  }

  @LakeTest(on = Storage.S3)
  void aTicketOpensOneUnbornTableToItsHolder(Lake lake) throws Exception {
    join(lake);
    RESTCatalog catalog = iceberg(writer, VENDING);
    Transaction staged = catalog.newCreateTableTransaction(name("t"), SCHEMA);
    String route =
        staged
            .table()
            .io()
            .properties()
            .get("client.refresh-credentials-endpoint")
            .replaceFirst(".*/tables/", "");
    String prefix = "/storage-credentials/0/prefix";

    assertThat(json(call(writer, route, null)).at(prefix).asText())
        .isEqualTo(staged.table().location() + "/");
    assertThat(json(call(Secured.ADMIN_TOKEN, route, null)).at(prefix).asText())
        .doesNotContain(staged.table().location());
    assertThat(call(reader, route, null).statusCode()).isEqualTo(403);
    assertThat(call(writer, "t/credentials", null).statusCode()).isEqualTo(404);

    staged.commitTransaction();
    assertThat(call(writer, route, null).statusCode()).isEqualTo(200);
    catalog.renameTable(name("t"), name("moved"));
    assertThat(call(writer, route, null).statusCode()).isBetween(400, 409);
  }

  private static void assertRefused(String mode, List<ThrowingCallable> calls) {
    for (int at = 0; at < calls.size(); at++) {
      assertThat(catchThrowable(calls.get(at)))
          .as("%s, call %d", mode, at)
          .hasMessageContaining(mode.equals(SIGNING) ? "is not signed" : "Status Code: 403");
    }
  }

  private TableIdentifier name(String table) {
    return TableIdentifier.of(namespace, table);
  }

  private static Map<String, String> properties(String token, String mode) {
    return new HashMap<>(
        Map.of("uri", server.icebergUrl().toString(), "token", token, "header." + HEADER, mode));
  }

  private RESTCatalog iceberg(String token, String mode) {
    Map<String, String> properties = properties(token, mode);
    properties.put("io-impl", S3FileIO.class.getName());
    var catalog = new RESTCatalog();
    catalog.initialize("lake", properties);
    catalogs.add(catalog);
    return catalog;
  }

  private List<String> python(String mode, String code) {
    String prelude =
        """
        import os, sys
        import pyarrow as pa
        from pyiceberg.catalog import load_catalog
        uri, mode, namespace = sys.argv[1:]
        catalog = load_catalog("lake", uri=uri, token=os.environ["TOKEN"], **{"header.X-Iceberg-Access-Delegation": mode})
        """;
    String python = Programs.requirePython("pyiceberg", "pyarrow", "s3fs").toString();
    return lines(
        ChildProcess.run(
            List.of(python, "-c", prelude + code, server.icebergUrl().toString(), mode, namespace),
            Map.of("TOKEN", writer, "FSSPEC_S3_SKIP_INSTANCE_CACHE", "1")));
  }

  private static List<String> moraine(String token, String... arguments) {
    List<String> command = PackagedProgram.CLI.command();
    command.addAll(List.of(arguments));
    return lines(
        ChildProcess.run(
            command,
            Map.of(
                "MORAINE_URL",
                server.url().toString(),
                "MORAINE_REF",
                "main",
                "MORAINE_TOKEN",
                token)));
  }

  private static List<String> lines(Exit exit) {
    assertThat(exit.code()).as(exit.output()).isZero();
    return exit.out().lines().toList();
  }

  private HttpRequest.Builder request(String token, String path) {
    return HttpRequest.newBuilder(
            URI.create(
                server.icebergUrl() + "/v1/main/namespaces/" + namespace + "/tables/" + path))
        .header("Authorization", "Bearer " + token)
        .header(HEADER, VENDING);
  }

  /** A GET, or with a body a POST. */
  private HttpResponse<String> call(String token, String path, String body) throws Exception {
    HttpRequest.Builder request = request(token, path);
    return send(
        body == null
            ? request
            : request.POST(HttpRequest.BodyPublishers.ofString(body.replace('\'', '"'))));
  }

  private static HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
    return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  private static JsonNode json(HttpResponse<String> reply) throws IOException {
    assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
    return new ObjectMapper().readTree(reply.body());
  }
}

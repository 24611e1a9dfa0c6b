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
import io.moraine.testkit.S3Server;
import io.moraine.testkit.Secured;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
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
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.Tag;

/** How far vended credentials and remote signing reach. */
class StorageAccessIT extends KeylessLake {
  private static final String BUCKET = S3Server.BUCKET;
  private static final Schema SCHEMA =
      new Schema(Types.NestedField.optional(1, "id", Types.LongType.get()));
  private static final HttpClient HTTP = HttpClient.newHttpClient();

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

package io.moraine.server.permissions;

import io.moraine.client.MoraineClient;
import io.moraine.client.api.CheckReport;
import io.moraine.client.api.MergeRequest;
import io.moraine.format.storage.LocalFileIO;
import io.moraine.server.http.Json;
import io.moraine.server.http.Rest;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.Secured;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;

/**
 * A server on which everything in the namespace hr, names and values alike, holds the word
 * "secret". The branch etl has changed db.orders and hr.secret_pay, and main refuses it:
 *
 * <pre>
 * pay     built in, on hr.secret_pay    failed, with a sample
 * names   built in, on db.orders        failed, with a sample
 * payees  db.orders refers to hr        failed
 * review  sql, reported by admin        failed, with a sample
 * </pre>
 */
final class SecretLake implements AutoCloseable {
  static final String WORD = "secret";

  private static final String POLICY =
      """
      branches:
        main:
          checks:
            - {name: pay, table: hr.secret_pay, unique: [name]}
            - {name: names, table: db.orders, unique: [name]}
            - {name: payees, table: db.orders, references: {columns: [name], table: hr.secret_pay, to: [name]}}
            - {name: review, sql: "select * from hr.secret_pay"}
      """;
  private static final Schema SCHEMA =
      new Schema(Types.NestedField.optional(1, "name", Types.StringType.get()));

  final MoraineServer server;
  final String preview;
  final String job;

  SecretLake(Path data) {
    server = Secured.withTokens(MoraineServer.builder(data)).start();
    MoraineClient admin = Secured.admin(server);
    Rest rest = as(Secured.ADMIN_TOKEN);
    rest.createNamespace("db");
    rest.post("namespaces", "{'namespace':['hr'],'properties':{'note':'secret'}}").expect(200);
    rest.post("namespaces/hr/views", Json.view("secret_view")).expect(200);
    append(Secured.ADMIN_TOKEN, "main", "db.orders", "plain");
    append(Secured.ADMIN_TOKEN, "main", "hr.secret_pay", "secret value");
    admin.createBranch("etl", "main");
    append(Secured.ADMIN_TOKEN, "etl", "db.orders", "plain");
    append(Secured.ADMIN_TOKEN, "etl", "hr.secret_pay", "secret value");
    rest.post(
            "/api/v1/policies",
            "{'text':'%s'}".formatted(POLICY.replace("\"", "\\\"").replace("\n", "\\n")))
        .expect(200);
    preview = admin.audit(MergeRequest.of("etl", "main")).preview();
    admin
        .policies()
        .report(
            new CheckReport(
                preview,
                "review",
                false,
                1L,
                "a secret",
                List.of("name"),
                List.of(List.of("secret value")),
                null,
                null));
    job =
        rest.post("/api/v1/jobs/expire", "{'branch':'etl','table':'hr.secret_pay','dryRun':true}")
            .expect(202)
            .at("/id");
    admin.jobs().await(job);
  }

  /** Requests on main with a token, or with none. */
  Rest as(String token) {
    return new Rest(
        server,
        "main",
        "main",
        token == null ? Map.of() : Map.of("Authorization", "Bearer " + token));
  }

  /** Through Iceberg's client, which creates a missing table in the same commit. */
  void append(String token, String branch, String name, String value) {
    try (RESTCatalog engine = new RESTCatalog()) {
      engine.initialize(
          "lake",
          Map.of(
              "uri",
              server.icebergUrl().toString(),
              "warehouse",
              branch,
              "token",
              token,
              "oauth2-server-uri",
              server.icebergUrl() + "/v1/oauth/tokens",
              "io-impl",
              LocalFileIO.class.getName()));
      TableIdentifier id = TableIdentifier.parse(name);
      Transaction transaction =
          engine.tableExists(id)
              ? engine.loadTable(id).newTransaction()
              : engine.newCreateTableTransaction(id, SCHEMA);
      Table table = transaction.table();
      DataWriter<Record> writer =
          Parquet.writeData(
                  table
                      .io()
                      .newOutputFile(table.location() + "/data/" + UUID.randomUUID() + ".parquet"))
              .schema(SCHEMA)
              .withSpec(table.spec())
              .createWriterFunc(GenericParquetWriter::create)
              .build();
      try (writer) {
        writer.write(GenericRecord.create(SCHEMA).copy("name", value));
      }
      transaction.newAppend().appendFile(writer.toDataFile()).commit();
      transaction.commitTransaction();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    server.close();
  }
}

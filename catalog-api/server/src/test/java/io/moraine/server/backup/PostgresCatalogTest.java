package io.moraine.server.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.client.backup.BackupHeader;
import io.moraine.client.backup.BackupWriter;
import io.moraine.client.backup.Block;
import io.moraine.server.records.Database;
import io.moraine.server.records.Migrations;
import io.moraine.server.records.PostgresCatalog;
import io.moraine.testkit.PostgresServer;
import io.moraine.versionstore.VersionStore;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.postgres.PostgresStorage;
import io.moraine.versionstore.postgres.PostgresUrl;
import io.moraine.versionstore.storage.Space;
import io.moraine.versionstore.storage.Write;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Opening a catalog in PostgreSQL, and moving one in and out. */
class PostgresCatalogTest {
  private static final String WAREHOUSE = "s3://lake/w";

  private final PostgresServer postgres = PostgresServer.shared();
  private final String address = postgres.newDatabase();
  private final PostgresUrl url = PostgresUrl.parse(address);
  @TempDir Path folder;

  @Test
  void aCatalogComesBackByteForByteByWayOfPostgres() throws IOException {
    byte[] original;
    try (Source source = Source.create(folder.resolve("source"), Migrations.BUILT_IN)) {
      VersionStore.open(source.storage(), Source.CLOCK, 0);
      source.put(Space.RECORDS, "k".repeat(5000), Bytes.wrap(new byte[3 << 20]));
      source.sql("insert into principals values ('Zoë', 'zoë', 'service', null, 'Ada''s', 1)");
      source.sql(
          "insert into tokens values (nextval('token_ids'), 'Zoë', 'v', 's', null, 'a', 1, null)");
      source.sql(
          "insert into check_runs values (nextval('check_run_ids'), 'c', 'main', true, '{}')");
      source.sql("alter sequence job_ids restart with 42");
      original = source.backupBytes();
    }
    new Restore(file(original), Migrations.BUILT_IN).into(url);
    assertThatThrownBy(() -> new Restore(file(original), Migrations.BUILT_IN).into(url))
        .hasMessageContaining("holds a catalog already");

    byte[] fromPostgres;
    try (Source moved = new Source(new PostgresStorage(url, 2), open(Migrations.BUILT_IN))) {
      assertThat(moved.storage().get(Space.RECORDS, Bytes.utf8("warehouse-claim"))).isNotNull();
      fromPostgres = moved.backupBytes();
      assertThat(moved.sql("select nextval('token_ids'), nextval('job_ids')"))
          .containsExactly("2|42");
    }
    new Restore(file(fromPostgres), Migrations.BUILT_IN).into(folder.resolve("data"));
    try (Source back = Source.open(folder.resolve("data"), Migrations.BUILT_IN)) {
      back.storage()
          .publish(
              List.of(), List.of(new Write(Space.RECORDS, Bytes.utf8("warehouse-claim"), null)));
      assertThat(Arrays.mismatch(back.backupBytes(), original)).isEqualTo(-1);
    }
  }

  @Test
  void aRestoreThatFailedKeepsServersOutAndCanBeDoneAgain() throws IOException {
    var broken = new ByteArrayOutputStream();
    var writer = new BackupWriter(broken);
    writer.begin(new BackupHeader(1, Instant.EPOCH, 1, 1, WAREHOUSE, List.of()));
    writer.write(new Block(Block.Kind.RECORDS, new byte[] {'x', 1, 1, 'k', 1, 'v'}));
    writer.write(new Block(Block.Kind.RECORDS, new byte[] {'?'}));
    writer.end(0, 0);
    assertThatThrownBy(() -> new Restore(file(broken.toByteArray()), Source.ZOO).into(url))
        .hasMessageContaining("unknown code");
    assertThatThrownBy(() -> open(Source.ZOO))
        .hasMessageContaining("a restore that did not finish");

    try (Source source = Source.create(folder.resolve("source"), Source.ZOO)) {
      sql("create table accounts (id int)");
      assertThatThrownBy(() -> new Restore(file(source.backupBytes()), Source.ZOO).into(url))
          .hasMessageContaining("holds accounts, which is not Moraine's");
      sql("drop table accounts");
      new Restore(file(source.backupBytes()), Source.ZOO.upTo(2)).into(url);
    }
    assertThat(sql("select full_name from keepers")).containsExactly("seeded");
    assertThat(sql("select count(*) from version_store where head = 'k'")).containsExactly("0");
    open(Source.ZOO.upTo(2));
  }

  @Test
  void startsAtOneTimeMigrateOnceAndANewerCatalogIsRefused() {
    Stream.generate(
            () ->
                CompletableFuture.runAsync(
                    () -> open(Source.ZOO.upTo(2)), task -> new Thread(task).start()))
        .limit(3)
        .toList()
        .forEach(CompletableFuture::join);
    assertThat(sql("select count(*) from keepers")).containsExactly("1");

    assertThatThrownBy(() -> PostgresCatalog.open(url, Source.ZOO, "s3://other", WAREHOUSE))
        .hasMessageContaining("from a newer Moraine: it has schema 2");
    assertThat(sql("select warehouse from moraine_catalog")).containsExactly(WAREHOUSE);
    sql("update moraine_catalog set format_version = 9");
    assertThatThrownBy(() -> open(Source.ZOO.upTo(2))).hasMessageContaining("it has format 9");
  }

  @Test
  void theWarehouseChangesOnlyOnPurposeAndWhileNoServerRuns() {
    open(Source.ZOO);
    assertThatThrownBy(() -> PostgresCatalog.open(url, Source.ZOO, "s3://new", null))
        .hasMessageContaining("has the warehouse s3://lake/w, not s3://new");
    sql("insert into moraine_leases values ('a', 'a', now() + interval '1 hour')");
    assertThatThrownBy(() -> PostgresCatalog.open(url, Source.ZOO, "s3://new", WAREHOUSE))
        .hasMessageContaining("while a server uses");

    sql("update moraine_leases set expires = now()");
    PostgresCatalog.open(url, Source.ZOO, "s3://new", WAREHOUSE);
    assertThatThrownBy(() -> open(Source.ZOO)).hasMessageContaining("has the warehouse s3://new");
  }

  @Test
  void aFolderThatIsNotTheOneThatTheOthersUseIsRefused() throws IOException {
    String warehouse = "file://" + folder;
    PostgresCatalog.open(url, Source.ZOO, warehouse, null);
    sql("insert into moraine_leases values ('a', 'a', now() + interval '1 hour')");
    assertThatThrownBy(() -> PostgresCatalog.open(url, Source.ZOO, warehouse, null))
        .hasMessageContaining("is empty on this machine");

    Files.createDirectory(folder.resolve("moraine-0123abcd"));
    PostgresCatalog.open(url, Source.ZOO, warehouse, null);
  }

  @Test
  void anotherProgramsTablesAreLeftAloneAndASchemaOfItsOwnServes() {
    sql("create table accounts (id int); create schema lake");
    assertThatThrownBy(() -> open(Source.ZOO))
        .hasMessageContaining("holds accounts, which is not Moraine's");

    PostgresCatalog.open(
        PostgresUrl.parse(address + "&currentSchema=lake"), Source.ZOO, WAREHOUSE, null);
    assertThat(sql("select tablename from pg_tables where schemaname = 'public'"))
        .containsExactly("accounts");
    assertThat(sql("select name from lake.keepers")).containsExactly("seeded");
  }

  @Test
  void aPasswordThatSlippedIntoAnotherParameterIsNotSentOn() {
    assertThatThrownBy(
            () ->
                PostgresUrl.parse("jdbc:postgresql://localhost/lake?user=moraine;password=hunter2"))
        .hasMessageContaining("'&'")
        .hasMessageNotContaining("hunter2");
  }

  private Database open(Migrations migrations) {
    return PostgresCatalog.open(url, migrations, WAREHOUSE, null);
  }

  private List<String> sql(String text) {
    return postgres.sql(address, text);
  }

  private Path file(byte[] bytes) throws IOException {
    return Files.write(folder.resolve("backup"), bytes);
  }
}

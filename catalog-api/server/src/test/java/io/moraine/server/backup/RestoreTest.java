package io.moraine.server.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.client.backup.BackupHeader;
import io.moraine.client.backup.BackupReader;
import io.moraine.client.backup.BackupSummary;
import io.moraine.client.backup.BackupWriter;
import io.moraine.client.backup.Block;
import io.moraine.core.error.CatalogException;
import io.moraine.server.records.EmbeddedDatabase;
import io.moraine.server.records.Migrations;
import io.moraine.versionstore.VersionStore;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.storage.Space;
import io.moraine.versionstore.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestoreTest {
  private static final Bytes LARGE = Bytes.wrap(new byte[BlockBuffer.BLOCK_BYTES / 3]);

  /** Of a zoo at its first migration, with several blocks of records. */
  private static byte[] backup;

  @TempDir Path folder;

  @BeforeAll
  static void backUp(@TempDir Path data) throws IOException {
    try (Source source = Source.create(data, Source.ZOO)) {
      VersionStore.open(source.storage(), Source.CLOCK, 0);
      source.sql("delete from keepers; insert into keepers values (2, 'Ada''s \"; --')");
      source.sql("insert into animals (id, keeper) values (1, 2), (2, 2)");
      for (int i = 0; i < 7; i++) {
        source.put(Space.NODES, "large" + i, LARGE);
      }
      backup = source.backupBytes();
    }
  }

  @Test
  void anOlderBackupGoesThroughTheLaterMigrations() throws IOException {
    new Restore(file(backup), Source.ZOO.upTo(2)).into(data());

    // Opened as the older version, to see that the restore and not this call has migrated it.
    assertThatThrownBy(() -> EmbeddedDatabase.open(data().resolve("records"), Source.ZOO))
        .hasMessageContaining("it has schema 2");
    try (Source restored = Source.open(data(), Source.ZOO.upTo(2))) {
      assertThat(restored.sql("select id, full_name, animals from keepers"))
          .containsExactly("2|Ada's \"; --|2");
      assertThat(restored.storage().scan(Space.NODES, Bytes.utf8("large"), Bytes.EMPTY, 100))
          .hasSize(7)
          .allMatch(record -> record.value().equals(LARGE));
    }
  }

  @Test
  void blocksAreBoundedBySize() throws IOException {
    List<Integer> sizes = new ArrayList<>();

    new BackupReader(new ByteArrayInputStream(backup))
        .readBlocks(block -> sizes.add(block.body().length));

    assertThat(sizes).allMatch(size -> size < BlockBuffer.BLOCK_BYTES + LARGE.length());
  }

  @Test
  void noRowIsAheadOfTheStoreAndLaterWritesAreLeftOut() throws IOException {
    try (Source source = Source.create(folder.resolve("source"), Source.ZOO)) {
      source.put(Space.REFS, "main", Bytes.utf8("before"));
      // These come right after the store's snapshot, so the rows' snapshot must be older.
      Storage storage =
          afterEachSnapshot(
              source.storage(),
              () -> {
                source.put(Space.REFS, "main", Bytes.utf8("after"));
                source.sql("insert into animals (id, keeper) values (1, 1)");
                source.sql("update keepers set name = 'after'");
              });
      byte[] taken = new Source(storage, source.database()).backupBytes();
      assertThat(source.sql("select name from keepers")).containsExactly("after");

      restore(taken);
    }

    try (Source restored = Source.open(data(), Source.ZOO)) {
      assertThat(restored.storage().get(Space.REFS, Bytes.utf8("main")).asUtf8())
          .isEqualTo("before");
      assertThat(restored.sql("select name from keepers")).containsExactly("seeded");
      assertThat(restored.sql("select id from animals")).isEmpty();
    }
  }

  @Test
  void aCatalogWithoutADatabaseComesBackWithoutOne() throws IOException {
    try (Source source = Source.open(folder.resolve("source"), Migrations.BUILT_IN)) {
      VersionStore.open(source.storage(), Source.CLOCK, 0);

      assertThat(restore(source.backupBytes()).header().schemaVersion()).isZero();
    }

    assertThat(data().toFile().list()).containsExactlyInAnyOrder("format-version", "lock", "store");
  }

  @Test
  void whatARestoreCouldNotPutBackFailsTheBackup() {
    try (Source source = Source.create(folder, Source.ZOO)) {
      source.sql("create table odd (born date)");
      assertThatThrownBy(source::backupBytes).hasMessageContaining("odd.born, of the type DATE");

      source.sql("drop table odd; create table odd (id serial)");
      assertThatThrownBy(source::backupBytes).hasMessageContaining("the counter of odd.id");

      source.sql("drop table odd; create table odd (id int primary key, up int references odd)");
      assertThatThrownBy(source::backupBytes).hasMessageContaining("references among [odd]");
    }
  }

  @Test
  void aTruncatedOrDamagedBackupIsRefusedBeforeAnythingIsWritten() {
    Random random = new Random(1);
    for (int i = 0; i < 40; i++) {
      // Half of the places are near the end, when all that a restore would copy has been read.
      int at = backup.length - 1 - random.nextInt(i % 2 == 0 ? 200 : backup.length - 100);
      byte[] flipped = backup.clone();
      flipped[at] ^= (byte) (1 + random.nextInt(255));

      assertRefusedUntouched(Arrays.copyOf(backup, at), "it is cut off after " + at + " bytes");
      assertRefusedUntouched(flipped, "it is damaged");
    }
    assertRefusedUntouched(new byte[0], "it is empty");
    assertRefusedUntouched(Bytes.utf8("id,name\n").array(), "does not start as a Moraine backup");
  }

  @Test
  void aNewerBackupIsRefused() throws IOException {
    assertRefusedUntouched(crafted(2, 1, 1), "newer Moraine: it has backup format 2");
    assertRefusedUntouched(crafted(1, 2, 1), "newer Moraine: it has store format 2");
    assertRefusedUntouched(crafted(1, 1, 2), "newer Moraine: it has schema 2");
  }

  @Test
  void whatIsNoFileIsRefused() {
    assertThatThrownBy(() -> new Restore(folder.resolve("nothing"), Source.ZOO).into(data()))
        .hasMessageEndingWith("there is no such file");
    assertThatThrownBy(() -> new Restore(folder, Source.ZOO).into(data()))
        .hasMessageEndingWith("it is not a regular file");
    assertThatThrownBy(() -> new Restore(file(backup), Source.ZOO).into(folder.resolve("a;b")))
        .hasMessageContaining("no path with a ';'");
    assertThat(folder.toFile().list()).containsExactly("backup");
  }

  @Test
  void neitherAStoreNorItsDatabaseAloneIsOverwritten() throws IOException {
    for (String part : List.of("store", "records")) {
      Path kept = Files.createDirectories(data().resolve(part));

      assertThatThrownBy(() -> restore(backup))
          .isInstanceOfSatisfying(
              CatalogException.class, e -> assertThat(e.hint()).contains("move " + part + "/ out"))
          .hasMessageContaining("holds a catalog already");

      assertThat(data().toFile().list()).containsExactly(part);
      Files.delete(kept);
    }
  }

  @Test
  void aRestoreThatFailedLeavesNoStoreAndCanBeDoneAgain() throws IOException {
    byte[] unloadable = crafted(1, 1, 0, new Block(Block.Kind.RECORDS, new byte[] {'?'}));

    assertThatThrownBy(() -> restore(unloadable)).hasMessageContaining("unknown code");

    assertThat(data().toFile().list()).containsExactlyInAnyOrder("lock", "restore.unfinished");
    assertThat(data().resolve("restore.unfinished")).isEmptyDirectory();
    restore(backup);
    assertThat(data().toFile().list())
        .containsExactlyInAnyOrder("format-version", "lock", "records", "store");
  }

  @Test
  void theReportNamesTheWarehouseAndWarnsOfAMissingOne() {
    var header = new BackupHeader(1, Instant.EPOCH, 1, 1, "file://" + data(), List.of("s3://a'b"));

    RestoreReport report =
        RestoreReport.of(new BackupSummary(header, 1, 1, 1), Path.of("/srv/my lake"));

    assertThat(report.text())
        .contains(
            "moraine serve --data '/srv/my lake' --warehouse file://%s --allow-location 's3://a'\\''b'\n"
                .formatted(data()));
    assertThat(report.warnings()).singleElement().asString().contains(data() + " is missing");
  }

  private void assertRefusedUntouched(byte[] bytes, String reason) {
    assertThatThrownBy(() -> restore(bytes))
        .isInstanceOf(CatalogException.class)
        .hasMessageStartingWith("Cannot restore " + folder.resolve("backup"))
        .hasMessageContaining(reason);
    assertThat(data()).doesNotExist();
  }

  private static Storage afterEachSnapshot(Storage real, Runnable action) {
    return (Storage)
        Proxy.newProxyInstance(
            Storage.class.getClassLoader(),
            new Class<?>[] {Storage.class},
            (proxy, method, arguments) -> {
              Object result = method.invoke(real, arguments);
              if (method.getName().equals("snapshot")) {
                action.run();
              }
              return result;
            });
  }

  private static byte[] crafted(int format, int store, int schema, Block... blocks)
      throws IOException {
    var out = new ByteArrayOutputStream();
    var writer = new BackupWriter(out);
    writer.begin(new BackupHeader(format, Instant.EPOCH, store, schema, "s3://lake", List.of()));
    for (Block block : blocks) {
      writer.write(block);
    }
    writer.end(0, 0);
    return out.toByteArray();
  }

  private BackupSummary restore(byte[] bytes) throws IOException {
    return new Restore(file(bytes), Source.ZOO).into(data());
  }

  private Path file(byte[] bytes) throws IOException {
    return Files.write(folder.resolve("backup"), bytes);
  }

  private Path data() {
    return folder.resolve("data");
  }
}

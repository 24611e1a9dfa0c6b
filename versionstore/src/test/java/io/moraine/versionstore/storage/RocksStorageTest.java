package io.moraine.versionstore.storage;

import static io.moraine.versionstore.encoding.Bytes.utf8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.versionstore.encoding.Bytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RocksStorageTest extends StorageContract {
  @TempDir Path folder;

  @Override
  protected Storage open() {
    return RocksStorage.open(folder.resolve("contract"));
  }

  @Test
  void refusesASecondOpener() {
    assertThatThrownBy(this::open)
        .isInstanceOf(StorageException.class)
        .hasMessageContaining("LOCK");
  }

  @Test
  void createsMissingParentFolders() {
    RocksStorage.open(folder.resolve("data/store")).close();

    assertThat(folder.resolve("data/store")).isNotEmptyDirectory();
  }

  @Test
  void dropsOnlyTheLastWriteWhenTheLogIsTorn() throws IOException {
    Path log = logOfThreeWrites();
    byte[] bytes = Files.readAllBytes(log);
    Files.write(log, Arrays.copyOf(bytes, bytes.length - 10));

    try (Storage storage = RocksStorage.open(log.getParent())) {
      assertThat(storage.scan(Space.RECORDS, Bytes.EMPTY, Bytes.EMPTY, 10))
          .extracting(found -> found.key().asUtf8())
          .containsExactly("a", "b");
    }
  }

  @Test
  void refusesALogThatIsDamagedInTheMiddle() throws IOException {
    Path log = logOfThreeWrites();
    byte[] bytes = Files.readAllBytes(log);
    bytes[bytes.length / 2] ^= 1;
    Files.write(log, bytes);

    assertThatThrownBy(() -> RocksStorage.open(log.getParent()))
        .isInstanceOf(StorageException.class)
        .hasMessageContaining("checksum mismatch");
  }

  @Test
  void doesNotStartAfreshOverRecordsWhoseIndexIsGone() throws IOException {
    Path database = logOfThreeWrites().getParent();
    Path away = Files.move(database.resolve("CURRENT"), folder.resolve("CURRENT"));

    for (int attempt = 0; attempt < 2; attempt++) {
      assertThatThrownBy(() -> RocksStorage.open(database))
          .isInstanceOf(StorageException.class)
          .hasMessageContaining("CURRENT");
    }

    Files.move(away, database.resolve("CURRENT"));
    try (Storage storage = RocksStorage.open(database)) {
      assertThat(storage.scan(Space.RECORDS, Bytes.EMPTY, Bytes.EMPTY, 10)).hasSize(3);
    }
  }

  @Test
  void pinsTheCodesOfSpaces() {
    assertThat(Stream.of(Space.values()).map(space -> space + "=" + (char) space.code()))
        .containsExactlyInAnyOrder(
            "STORE=s",
            "NODES=n",
            "COMMITS=c",
            "CHANGES=g",
            "REFS=r",
            "REFLOG=l",
            "TOMBSTONES=t",
            "RECORDS=x");
  }

  private Path logOfThreeWrites() throws IOException {
    Path database = folder.resolve("damaged");
    try (Storage storage = RocksStorage.open(database)) {
      for (String key : List.of("a", "b", "c")) {
        storage.publish(
            List.of(), List.of(new Write(Space.RECORDS, utf8(key), utf8(key.repeat(100)))));
      }
    }
    try (Stream<Path> files = Files.list(database)) {
      return files.filter(file -> file.toString().endsWith(".log")).findAny().orElseThrow();
    }
  }
}

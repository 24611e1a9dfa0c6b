package io.moraine.server.startup;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.moraine.testkit.Exit;
import io.moraine.testkit.MoraineServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever keeps the server from starting is one line and a hint. */
class RefusedStartIT {
  private static final int FAILED = 1;
  private static final int USAGE = 2;

  @TempDir Path folder;

  @Test
  void portInUse() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertRefused(
          server().port(taken.getLocalPort()),
          FAILED,
          "Cannot listen on port " + taken.getLocalPort(),
          "--port");
    }
    assertThat(data()).doesNotExist();
  }

  @Test
  void dataFolderInUseAndThenDamaged() throws IOException {
    try (MoraineServer first = server().start()) {
      assertRefused(server(), FAILED, "in use by another Moraine server", "--data");

      assertThat(first.client().createBranch("etl", "main").name()).isEqualTo("etl");
    }

    Path log;
    try (Stream<Path> files = Files.list(data().resolve("store"))) {
      log = files.filter(file -> file.toString().endsWith(".log")).findAny().orElseThrow();
    }
    byte[] bytes = Files.readAllBytes(log);
    bytes[20] ^= 1;
    Files.write(log, bytes);

    assertRefused(server(), FAILED, "checksum mismatch", "restore the data folder");
    assertThat(log).hasBinaryContent(bytes);
  }

  @Test
  void dataFolderFromANewerVersionIsLeftUntouched() throws IOException {
    Path version = Files.createDirectory(data()).resolve("format-version");
    Files.writeString(version, "999\n");

    assertRefused(server(), FAILED, "from a newer Moraine: it has format 999", "Upgrade");

    assertThat(data().toFile().list()).containsExactly("format-version");
    assertThat(version).hasContent("999");
  }

  @Test
  void databaseThatIsDamaged() throws IOException {
    Path file = Files.createDirectories(data().resolve("records")).resolve("records.mv.db");
    Files.writeString(file, "not a database ".repeat(1000));

    assertRefused(
        server(),
        FAILED,
        "Cannot use the database " + file,
        "restore it from a copy, or move it away to start without principals, grants");

    assertThat(file).hasContent("not a database ".repeat(1000));
  }

  @Test
  void dataFolderThatIsAFile() throws IOException {
    Files.writeString(data(), "mine");

    assertRefused(server(), FAILED, data() + ": it is a file", "--data");

    assertThat(data()).hasContent("mine");
  }

  /** The address is reserved for documentation, so a broken guard could not bind it either. */
  @Test
  void hostThatIsNotLoopback() {
    assertRefused(
        server().flags("--host", "192.0.2.1"),
        FAILED,
        "Refusing to listen on 192.0.2.1",
        "127.0.0.1");

    assertThat(data()).doesNotExist();
  }

  @Test
  void warehouseThatIsAFile() throws IOException {
    Path file = Files.createFile(folder.resolve("file"));

    assertRefused(
        server().flags("--warehouse", file.toString()),
        FAILED,
        "Cannot use the warehouse",
        "--warehouse");
  }

  @Test
  void warehouseOnAnS3ThatRefusesTheKeys() throws IOException {
    var s3 = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    s3.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(403, -1);
          exchange.close();
        });
    s3.start();
    try {
      assertRefused(
          server()
              .flags("--warehouse", "s3://lake/tables", "--io", "s3.path-style-access=true")
              .flags("--io", "s3.endpoint=http://127.0.0.1:" + s3.getAddress().getPort()),
          FAILED,
          "Cannot use the warehouse s3://lake/tables",
          "--io");
    } finally {
      s3.stop(0);
    }
  }

  @Test
  void temporaryFolderThatIsMissing() {
    assertRefused(
        server().jvmOptions("-Djava.io.tmpdir=" + folder.resolve("gone")),
        FAILED,
        "ROCKSDB_SHAREDLIB_DIR",
        "can be written");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          --warehose=x           | Unknown option: '--warehose=x'            | Did you mean '--warehouse'?
          --host                 | Missing required parameter                | serve --help
          --max-branch-queue=0   | --max-branch-queue must be a number from 1 | serve --help
          --warehouse=gs://lake  | --warehouse: The location gs://lake       | serve --help
          --allow-location=      | --allow-location is empty                 | serve --help
          --io=s3.endpoint       | must be KEY=VALUE                         | serve --help
          --config=no-such-file  | no-such-file: there is no such file       | serve --help
          """)
  void badFlag(String flag, String error, String hint) {
    assertRefused(server().flags(flag), USAGE, error, hint);

    assertThat(data()).doesNotExist();
  }

  @Test
  void badVariable() {
    assertRefused(
        server().environment("MORAINE_ALLOW_CLIENT_DELETES", "yes"),
        USAGE,
        "MORAINE_ALLOW_CLIENT_DELETES must be true or false, not 'yes'",
        "--help");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          wharehouse=/lake | Did you mean 'warehouse'?
          cache-bytes=1g   | cache-bytes in the config file must be a number
          """)
  void badConfigFile(String line, String error) throws IOException {
    Path file = Files.writeString(folder.resolve("moraine.properties"), line);

    assertRefused(server().flags("--config", file.toString()), USAGE, error, "--help");
  }

  private Path data() {
    return folder.resolve("data");
  }

  private MoraineServer.Builder server() {
    return MoraineServer.builder(data());
  }

  private static void assertRefused(
      MoraineServer.Builder server, int code, String error, String hint) {
    Exit exit = server.startExpectingFailure();

    assertThat(exit.err().lines())
        .satisfiesExactly(
            first -> assertThat(first).startsWith("error: ").contains(error),
            second -> assertThat(second).startsWith("hint: ").contains(hint));
    assertThat(exit.out()).isEmpty();
    assertThat(exit.code()).isEqualTo(code);
  }
}

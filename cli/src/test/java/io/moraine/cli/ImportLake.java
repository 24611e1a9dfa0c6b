package io.moraine.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.client.api.RowPreviewRequest;
import io.moraine.format.storage.EngineFileIO;
import io.moraine.testkit.Exit;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.Project;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A test's own branch and source folder, on one server that all tests of imports share. */
final class ImportLake implements BeforeEachCallback {
  private static final Path ROOT =
      Project.root().resolve("cli/target/imports/" + UUID.randomUUID());

  MoraineServer server;
  Shell shell;
  Path source;
  String branch;

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    Path sources = Files.createDirectories(ROOT.resolve("sources")).toRealPath();
    server =
        context
            .getRoot()
            .getStore(ExtensionContext.Namespace.create(ImportLake.class))
            .computeIfAbsent(
                "server",
                key ->
                    MoraineServer.builder(ROOT.resolve("data"))
                        .flags("--allow-location", sources.toString())
                        .start(),
                MoraineServer.class);
    branch = context.getRequiredTestMethod().getName();
    source = Files.createDirectory(sources.resolve(branch));
    server.client().createBranch(branch, "main");
    shell = new Shell(server.url(), ROOT.resolve(branch)).export("MORAINE_REF", branch);
  }

  /** Imports the source as {@code a.t}. */
  Exit importing(String format, String... options) {
    return shell.run(
        "import " + format + " --table a.t",
        Stream.concat(Stream.of(source.toString()), Stream.of(options)).toArray(String[]::new));
  }

  String imported(String format, String... options) {
    return succeeded(importing(format, options));
  }

  /** What an import says that must fail and commit nothing. */
  String refusal(String format, String... options) {
    String before = head();
    Exit exit = importing(format, options);
    assertThat(exit.code()).as(exit.output()).isEqualTo(1);
    assertThat(exit.output()).doesNotContain("Unexpected failure");
    assertThat(head()).isEqualTo(before);
    return exit.err();
  }

  void assertUpToDate(String format) {
    String before = head();
    assertThat(imported(format)).contains("is up to date");
    assertThat(head()).isEqualTo(before);
  }

  String run(String line, String... more) {
    return succeeded(shell.run(line, more));
  }

  private static String succeeded(Exit exit) {
    assertThat(exit.code()).as(exit.output()).isZero();
    return exit.output();
  }

  String head() {
    return server.client().commit(branch).id();
  }

  /** The header and the sorted rows of {@code a.t}, on which Iceberg's reader and DuckDB agree. */
  List<String> rows() {
    List<String> rows = sorted(run("cat a.t --format csv"));
    assertThat(sorted(run("sql --format csv", "select * from a.t"))).isEqualTo(rows);
    return rows;
  }

  private static List<String> sorted(String csv) {
    return Stream.concat(csv.lines().limit(1), csv.lines().skip(1).sorted()).toList();
  }

  List<String> rowsOnTheServer() {
    return server.client().rows(RowPreviewRequest.of(branch, "a.t"), 100).rows().stream()
        .map(String::valueOf)
        .toList();
  }

  void load(String csv, String... options) throws IOException {
    Path file = Files.writeString(ROOT.resolve(UUID.randomUUID() + ".csv"), csv);
    run(
        "load a.t",
        Stream.concat(Stream.of(file.toString()), Stream.of(options)).toArray(String[]::new));
  }

  void compact() {
    run("compact a.t --all");
  }

  /** Iceberg's own client, which the caller closes. */
  RESTCatalog catalog() {
    var catalog = new RESTCatalog();
    catalog.initialize(
        "lake",
        Map.of(
            "uri", server.icebergUrl().toString(),
            "warehouse", branch,
            "io-impl", EngineFileIO.class.getName()));
    return catalog;
  }

  /** Has DuckDB write a query's rows to a file or folder of the source. */
  Path parquet(String key, String query, String... options) {
    Path path = source.resolve(key);
    String settings =
        String.join(", ", Stream.concat(Stream.of("FORMAT parquet"), Stream.of(options)).toList());
    try (var database = DriverManager.getConnection("jdbc:duckdb:");
        var statement = database.createStatement()) {
      Files.createDirectories(path.getParent());
      statement.execute(
          "COPY (%s) TO '%s' (%s)".formatted(query, path.toString().replace("'", "''"), settings));
      return path;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  Path text(String key, String content) throws IOException {
    Files.createDirectories(source.resolve(key).getParent());
    return Files.writeString(source.resolve(key), content);
  }
}

package io.moraine.server.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.testkit.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatabaseTest {
  @TempDir Path data;

  @Test
  void nothingIsMadeUntilItIsNeededAndThenEveryMigrationIsApplied() throws SQLException {
    Database database = EmbeddedDatabase.open(folder());
    assertThat(folder()).doesNotExist();

    database.createIfAbsent();

    execute(database, "select * from check_runs");
    Path migrations = Project.root().resolve("catalog-api/server/src/main/resources/db/migration");
    assertThat(migrations.toFile().list()).hasSize(Migrations.BUILT_IN.latest());
  }

  @Test
  void aCreationThatWasCutOffIsDoneAgain() throws IOException {
    Files.writeString(Files.createDirectories(folder()).resolve("unfinished.mv.db"), "torn");

    create();

    assertThat(folder().toFile().list()).containsExactly("records.mv.db");
  }

  @Test
  void aNewerDatabaseIsRefusedUntouched() throws IOException, SQLException {
    create();
    execute(
        EmbeddedDatabase.open(folder()),
        "update flyway_schema_history set version = '999' where version = '1'");
    byte[] before = Files.readAllBytes(file());

    assertThatThrownBy(() -> EmbeddedDatabase.open(folder()))
        .hasMessageContaining("from a newer Moraine: it has schema 999");

    assertThat(file()).hasBinaryContent(before);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 100, 8192, 9000})
  void aTruncatedDatabaseIsRefusedUntouched(int bytes) throws IOException {
    create();
    byte[] start = Arrays.copyOf(Files.readAllBytes(file()), bytes);
    Files.write(file(), start);

    assertThatThrownBy(() -> EmbeddedDatabase.open(folder()))
        .hasMessageStartingWith("Cannot use the database " + file());

    assertThat(file()).hasBinaryContent(start);
  }

  @Test
  void aPathCannotAddSettingsToTheUrl() {
    assertThatThrownBy(() -> EmbeddedDatabase.open(data.resolve("a;MODE=MySQL")))
        .hasMessageContaining("no path with a ';'");
  }

  private void create() {
    EmbeddedDatabase.open(folder()).createIfAbsent();
  }

  private static void execute(Database database, String sql) throws SQLException {
    try (Connection connection = new RecordsDriver().connect(database.url(), new Properties());
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private Path folder() {
    return data.resolve("my ${records} 100%");
  }

  private Path file() {
    return folder().resolve("records.mv.db");
  }
}

package io.moraine.cli.sql;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.moraine.cli.command.Failure;
import io.moraine.format.spill.ScratchFolder;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/** One query's DuckDB, in memory, with a temporary folder for what it spills and what it reads. */
final class Database implements AutoCloseable {
  private static final ObjectMapper JSON =
      JsonMapper.builder().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();

  private final ScratchFolder scratch = new ScratchFolder();
  private final Map<String, String> origins = new ConcurrentHashMap<>();
  private final SqlEngine.LocalFiles localFiles;
  private final DuckDBConnection connection;

  Database(SqlEngine.LocalFiles localFiles) {
    this.localFiles = localFiles;
    var settings = new Properties();
    settings.put("autoinstall_known_extensions", "false");
    settings.put("autoload_known_extensions", "false");
    settings.put("allow_persistent_secrets", "false");
    settings.put("temp_directory", scratch.newPath("-spill").toString());
    settings.put(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
    try {
      connection = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings);
    } catch (SQLException | LinkageError e) {
      scratch.close();
      throw new Failure(
          "STORAGE_FAILURE",
          "Cannot start DuckDB: " + requireNonNullElse(e.getCause(), e),
          "It unpacks its library into TMPDIR, which must have room and allow programs to run.");
    }
  }

  void configure() throws SQLException {
    execute("SET TimeZone = 'UTC'; SET Calendar = 'gregorian'");
    execute("SET enable_geoparquet_conversion = false");
    if (localFiles == SqlEngine.LocalFiles.HIDDEN) {
      String folder = String.valueOf(scratch.newPath("").getParent());
      execute("SET allowed_directories = [" + SqlText.string(folder) + "]");
      execute("SET enable_external_access = false");
    }
  }

  DuckDBConnection connection() {
    return connection;
  }

  /** Whether DuckDB can open a file where it is. It would take some names as patterns. */
  boolean canOpen(Path file) {
    return localFiles == SqlEngine.LocalFiles.READABLE
        && file.toString().chars().noneMatch(c -> "*?[\\".indexOf(c) >= 0);
  }

  /** A temporary path that stands for a location, which errors name in its place. */
  Path newFile(String location) {
    Path file = scratch.newPath(".parquet");
    origins.put(file.toString(), location);
    return file;
  }

  /** For a failure of generated SQL, whose text and temporary files mean nothing to the user. */
  Failure explain(SQLException cause) {
    String named = String.valueOf(cause.getMessage()).replaceFirst("(?s)\\n\\nLINE \\d+:.*", "");
    for (Map.Entry<String, String> origin : origins.entrySet()) {
      named = named.replace(origin.getKey(), origin.getValue());
    }
    return QueryFailures.of(named);
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** The one value of an expression in which {@code ?} stands for the argument. */
  String value(String expression, String argument) throws SQLException {
    try (var statement = connection.prepareStatement("SELECT " + expression)) {
      statement.setString(1, argument);
      try (ResultSet result = statement.executeQuery()) {
        result.next();
        return result.getString(1);
      }
    }
  }

  JsonNode json(String expression, String argument) throws SQLException {
    try {
      return JSON.readTree(value(expression, argument));
    } catch (JsonProcessingException e) {
      throw new SQLException("The query nests too deeply: " + e.getOriginalMessage(), e);
    }
  }

  @Override
  public void close() {
    try (scratch) {
      connection.close();
    } catch (SQLException e) {
      // Nothing of it was to be kept.
    }
  }
}

package io.moraine.trino;

import static io.trino.testing.TestingSession.testSessionBuilder;

import io.airlift.log.Level;
import io.airlift.log.Logging;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.Project;
import io.trino.Session;
import io.trino.plugin.iceberg.IcebergPlugin;
import io.trino.testing.StandaloneQueryRunner;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A one-node Trino inside this JVM, which listens on loopback. */
final class Trino implements AutoCloseable {
  private static final Pattern PROPERTIES =
      Pattern.compile("```properties\n# ([^\n]+)\n(.*?)```", Pattern.DOTALL);

  private final StandaloneQueryRunner runner;

  Trino() {
    Logging.initialize().setRootLevel(Level.WARN);
    runner = new StandaloneQueryRunner(testSessionBuilder().build());
    runner.installPlugin(new IcebergPlugin());
  }

  /** The blocks of properties in docs/engines.md whose first lines are these comments. */
  static Map<String, String> documented(String... comments) throws IOException {
    Map<String, String> blocks =
        PROPERTIES
            .matcher(Files.readString(Project.root().resolve("docs/engines.md")))
            .results()
            .collect(Collectors.toMap(block -> block.group(1), block -> block.group(2)));
    Map<String, String> settings = new HashMap<>();
    for (String comment : comments) {
      if (!blocks.containsKey(comment)) {
        throw new AssertionError("docs/engines.md has no properties that start with # " + comment);
      }
      Properties block = new Properties();
      block.load(new StringReader(blocks.get(comment)));
      block.stringPropertyNames().forEach(key -> settings.put(key, block.getProperty(key)));
    }
    return settings;
  }

  /** Adds a catalog from a file's settings, with another server and revision. */
  Catalog connect(String name, MoraineServer server, String revision, Map<String, String> file) {
    Map<String, String> settings = new HashMap<>(file);
    settings.replace("iceberg.rest-catalog.uri", server.icebergUrl().toString());
    settings.replace("iceberg.rest-catalog.warehouse", revision);
    runner.createCatalog(name, settings.remove("connector.name"), settings);
    return new Catalog(name, testSessionBuilder().setCatalog(name).build());
  }

  @Override
  public void close() {
    runner.close();
  }

  /** A session in one catalog. */
  final class Catalog {
    private final String name;
    private final Session session;

    private Catalog(String name, Session session) {
      this.name = name;
      this.session = session;
    }

    Catalog use(String schema) {
      return new Catalog(name, Session.builder(session).setSchema(schema).build());
    }

    /** As after {@code SET SESSION catalog.property = value}. */
    Catalog set(String property, String value) {
      return new Catalog(
          name, Session.builder(session).setCatalogSessionProperty(name, property, value).build());
    }

    void sql(String... statements) {
      for (String statement : statements) {
        runner.execute(session, statement);
      }
    }

    /** Each row as its values joined by spaces, sorted. */
    List<String> rows(String query) {
      return runner.execute(session, query).getMaterializedRows().stream()
          .map(
              row -> row.getFields().stream().map(String::valueOf).collect(Collectors.joining(" ")))
          .sorted()
          .toList();
    }
  }
}

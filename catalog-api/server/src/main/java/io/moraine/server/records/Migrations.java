package io.moraine.server.records;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.configuration.FluentConfiguration;

/** Flyway's scripts in a location, up to and including a version. */
public record Migrations(String location, int latest) {
  public static final Migrations BUILT_IN = allIn("db/migration", "V1__records.sql");

  /** Flyway would tell too, but a server that never writes a record does not load it. */
  private static Migrations allIn(String location, String firstScript) {
    URL first =
        requireNonNull(Migrations.class.getClassLoader().getResource(location + "/" + firstScript));
    Pattern script = Pattern.compile(Pattern.quote(location) + "/V([0-9]+)__.*\\.sql");
    try {
      return new Migrations(
          location,
          pathsBeside(first, location).stream()
              .map(script::matcher)
              .filter(Matcher::matches)
              .mapToInt(name -> Integer.parseInt(name.group(1)))
              .max()
              .orElseThrow());
    } catch (IOException | URISyntaxException e) {
      throw new IllegalStateException("Cannot list the migrations beside " + first, e);
    }
  }

  private static List<String> pathsBeside(URL resource, String location)
      throws IOException, URISyntaxException {
    if (resource.openConnection() instanceof JarURLConnection inJar) {
      try (JarFile jar = new JarFile(Path.of(inJar.getJarFileURL().toURI()).toFile())) {
        return jar.stream().map(JarEntry::getName).toList();
      }
    }
    try (Stream<Path> files = Files.list(Path.of(resource.toURI()).getParent())) {
      return files.map(file -> location + "/" + file.getFileName()).toList();
    }
  }

  public Migrations upTo(int version) {
    return new Migrations(location, version);
  }

  FluentConfiguration flyway(DataSource database) {
    return Flyway.configure(Migrations.class.getClassLoader())
        .dataSource(database)
        .locations(location)
        .failOnMissingLocations(true)
        .target(Integer.toString(latest));
  }
}

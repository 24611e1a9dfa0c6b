package io.moraine.testkit;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The Nessie server that the build fetches, on loopback, with its commits in memory. */
public final class NessieServer implements AutoCloseable {
  private static final String JAR = "cli/target/dependency/nessie-quarkus-runner.jar";
  private static final int OLDEST_JAVA = 21;
  private static final Pattern READY = Pattern.compile("Listening on: (http://127.0.0.1:\\d+)");
  private static final Pattern JAVA_VERSION = Pattern.compile("JAVA_VERSION=\"(\\d+)");

  private final ChildProcess process;

  private NessieServer(ChildProcess process) {
    this.process = process;
  }

  /** Returns at once, since a start takes long. {@link #url} waits for it. */
  public static NessieServer launch() {
    List<String> options =
        List.of(
            "-Xmx512m",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Dnessie.version.store.type=IN_MEMORY");
    return new NessieServer(ChildProcess.start(command(0, options), Map.of()));
  }

  /** The command that starts it on loopback, with further options for its JVM. */
  public static List<String> command(int port, List<String> options) {
    Programs.requireFile(JAR, "`./mvnw verify` fetches it");
    return Stream.of(
            List.of(
                newJava().toString(),
                "-Dquarkus.http.host=127.0.0.1",
                "-Dquarkus.http.port=" + port,
                "-Dquarkus.management.host=127.0.0.1",
                "-Dquarkus.management.port=0",
                "-Dquarkus.http.access-log.enabled=false",
                "-Dquarkus.otel.sdk.disabled=true"),
            options,
            List.of("-jar", Project.root().resolve(JAR).toString()))
        .flatMap(List::stream)
        .toList();
  }

  /** That of its API v2. */
  public URI url() {
    process.await("Nessie to listen", () -> READY.matcher(process.out()).find());
    return URI.create(
        READY.matcher(process.out()).results().findFirst().orElseThrow().group(1) + "/api/v2");
  }

  private static Path newJava() {
    if (Runtime.version().feature() >= OLDEST_JAVA) {
      return Project.java();
    }
    // JDKs are commonly installed side by side.
    try (Stream<Path> homes =
        Files.list(requireNonNull(Path.of(System.getProperty("java.home")).getParent()))) {
      Optional<Path> found = homes.sorted().filter(NessieServer::isNew).findFirst();
      if (found.isPresent()) {
        return found.get().resolve("bin/java");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    String installed = ".tools/lib/jvm/bin/java";
    Programs.requireFile(
        installed, "Nessie needs Java 21 or later, which `.ci/run tools` installs");
    return Project.root().resolve(installed);
  }

  private static boolean isNew(Path home) {
    try {
      Matcher version = JAVA_VERSION.matcher(Files.readString(home.resolve("release")));
      return version.find() && Integer.parseInt(version.group(1)) >= OLDEST_JAVA;
    } catch (IOException notAJdk) {
      return false;
    }
  }

  @Override
  public void close() {
    process.kill();
  }
}

package io.moraine.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.testkit.ChildProcess;
import io.moraine.testkit.Exit;
import io.moraine.testkit.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The launcher in a small checkout, whose {@code mvnw} copies in the jars that this build has
 * already made.
 */
class LauncherIT {
  private static final String MAVEN =
      """
      #!/bin/sh
      echo "$*" >> "$BUILD_LOG"
      echo 'noise from Maven'
      sleep 0.3
      [ ! -e cli/src/main/broken ] || exit 1
      [ ! -d ui ] || find ui -type f > "$BUILD_LOG.ui"
      mkdir -p cli/target catalog-api/server/target
      cp -R "$REAL"/cli/target/moraine-cli*.jar "$REAL/cli/target/lib" cli/target
      case $* in *server*)
        cp -R "$REAL/catalog-api/server/target/quarkus-app" catalog-api/server/target
      esac
      """;

  /** Not in the JDK's own archive. Java 17 archives nothing from a jar with a space in its path. */
  private static final String ARCHIVED = "http.HttpURLConnection source: shared";

  @TempDir Path folder;
  private Path checkout;
  private Map<String, String> environment;

  @BeforeEach
  void layOutCheckout() throws IOException {
    checkout = folder.resolve("a checkout");
    for (String module :
        List.of(
            "versionstore",
            "format",
            "catalog-api/client",
            "catalog-api/core",
            "catalog-api/server",
            "cli")) {
      write(module + "/pom.xml", "");
      write(module + "/src/main/source", "");
    }
    write("pom.xml", "");
    write(".mvn/jvm.config", "");
    write("mvnw", MAVEN);
    for (String script : List.of("moraine", "dist/src/main/sh/launch.sh")) {
      write(script, Files.readString(Project.root().resolve(script)));
    }
    Files.createSymbolicLink(folder.resolve("moraine"), Path.of("a checkout/moraine"));
    environment =
        new HashMap<>(
            Map.of(
                "JAVA_HOME", System.getProperty("java.home"),
                "REAL", Project.root().toString(),
                "BUILD_LOG", folder.resolve("builds").toString(),
                "XDG_STATE_HOME", folder.resolve("state").toString(),
                "PATH", folder + ":" + System.getenv("PATH")));
  }

  @Test
  void buildsOnceForEachChangeHoweverManyStart() throws IOException {
    Files.createDirectories(checkout.resolve(".build"));
    try (var dead = ChildProcess.start(List.of("true"), Map.of())) {
      dead.awaitExit();
      Files.createSymbolicLink(checkout.resolve(".build/lock"), Path.of("" + dead.pid()));
    }
    try (var first = start("moraine --version");
        var second = start("moraine --version")) {
      assertThat(first.awaitExit().out()).matches("moraine [0-9.]+\n");
      assertThat(second.awaitExit().out()).isEqualTo(first.out());
      assertThat(first.output() + second.output()).containsOnlyOnce("noise from Maven");
    }
    assertThat(run("moraine --version").err()).isEmpty();

    write("versionstore/src/main/source", "not part of the CLI");
    assertThat(run("moraine --version").err()).isEmpty();
    write("cli/src/main/broken", "");
    assertThat(run("moraine __complete -- s")).isEqualTo(new Exit(0, "", ""));
    Exit failed = run("moraine --version");
    assertThat(failed.code()).isEqualTo(1);
    assertThat(failed.out()).isEmpty();
    assertThat(failed.err()).contains("error: Moraine did not build");
    assertThat(Files.readAllLines(folder.resolve("builds")))
        .hasSize(2)
        .allMatch(arguments -> arguments.contains("-pl cli -am"));
  }

  @Test
  void servesInItsOwnProcessAndOutlivesARebuild() throws IOException {
    for (String file :
        List.of("src/main.tsx", "node_modules/react.js", "dist/index.html", "e2e/a.spec.ts")) {
      write("ui/" + file, "");
    }
    try (var server = start("exec moraine serve --port 0 --data data")) {
      Pattern ready = Pattern.compile("listening on (\\S+)\n");
      server.await("the server to listen", () -> ready.matcher(server.out()).find());
      environment.put(
          "MORAINE_URL", ready.matcher(server.out()).results().toList().get(0).group(1));
      assertThat(ProcessHandle.of(server.pid()).orElseThrow().info().command().orElseThrow())
          .endsWith("/java");
      assertThat(server.output()).doesNotContain("WARNING");

      assertThat(folder.resolve("builds.ui")).hasContent("ui/src/main.tsx");

      write("format/src/main/source", "changed");
      assertThat(run("moraine help serve").out()).contains("--allow-location");
      assertThat(checkout.resolve(".build").toFile().list())
          .filteredOn(name -> name.startsWith("server-"))
          .hasSize(2);

      // The bytes of "größe", whatever the locale of this JVM.
      assertThat(run("LC_ALL=C moraine branch $'gr\\xc3\\xb6\\xc3\\x9fe'").out())
          .startsWith("Created branch größe at ");
      assertThat(run("moraine log | true; echo ${PIPESTATUS[0]}"))
          .isEqualTo(new Exit(0, "0\n", ""));
      assertThat(complete("moraine me")).isEqualTo("merge\n");
      assertThat(run("moraine branch 'x$(id)'").code()).isZero();
      assertThat(complete("moraine merge main --into = x")).isEqualTo("x\\$\\(id\\)\n");

      checkClassPathsAndArchives();
      checkCommandsThatPublish();
      checkBackupAndRestore();
    }
  }

  /** Shares a server and a build with its caller, as each takes seconds. */
  private void checkClassPathsAndArchives() throws IOException {
    Path temporary = Files.createDirectory(folder.resolve("tmp"));
    environment.put("TMPDIR", temporary.toString());
    assertThat(classesOf("table create s.t 'id long'"))
        .contains("org.apache.iceberg.rest.RESTCatalog ", ARCHIVED);
    for (String command :
        List.of("__complete -- merge m", "describe s.t", "diff main~1 main", "show", "status")) {
      assertThat(classesOf(command))
          .as(command)
          .contains(ARCHIVED)
          .doesNotContain("org.apache.", "org.duckdb.", "software.amazon.");
    }
    assertThat(temporary).isEmptyDirectory();
  }

  private void checkCommandsThatPublish() throws IOException {
    assertThat(run("moraine branch etl").code()).isZero();
    assertThat(classesOf("merge etl")).contains(ARCHIVED).doesNotContain("org.apache.", "duckdb.");

    Files.writeString(
        folder.resolve("policy.yaml"), "branches: {main: {checks: [{name: q, sql: 'from s.t'}]}}");
    Exit job =
        run(
            """
            moraine policy apply policy.yaml
            LC_ALL=C root=a options=b moraine run -- sh -c '
              echo "<$LC_ALL $root $options>" && moraine table alter s.t --add "n int"'
            """);

    assertThat(job.out()).as(job.err()).contains("<C a b>", "Checks: 1 passed");
  }

  private void checkBackupAndRestore() throws IOException {
    assertThat(classesOf("admin backup 'my backup'")).doesNotContain("org.apache.");

    Exit restored = run("moraine --json admin --ref main restore 'my backup' --data copy");

    assertThat(restored.err()).isEmpty();
    assertThat(restored.out()).startsWith("{\"data\":\"" + folder.toRealPath().resolve("copy"));
    assertThat(run("moraine help admin restore").out()).contains("--data=DIR");
  }

  private String classesOf(String command) throws IOException {
    Exit exit = run("MORAINE_JAVA_OPTS=-Xlog:class+load:classes.log moraine " + command);
    assertThat(exit.err()).as(command).isEmpty();
    assertThat(exit.code()).as(command).isZero();
    return Files.readString(folder.resolve("classes.log"));
  }

  @Test
  void saysWhichJavaItNeeds() throws IOException {
    write("old/bin/java", "#!/bin/sh\necho 'openjdk version \"1.8.0_392\"' >&2\n");

    assertThat(run("JAVA_HOME='a checkout/old' moraine status").err())
        .startsWith("error: Moraine needs Java 17 or later, and a checkout/old/bin/java is 1.8.0");
    assertThat(run("JAVA_HOME=nowhere moraine status").err())
        .startsWith("error: JAVA_HOME is nowhere, which has no bin/java\nhint: Install a JDK");
  }

  private String complete(String words) {
    return run("""
    eval "$(moraine completion bash)"
    COMP_WORDS=(%s) && COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
    _moraine && printf '%%s\\n' "${COMPREPLY[@]}"
    """
            .formatted(words))
        .out();
  }

  private Exit run(String script) {
    try (ChildProcess process = start(script)) {
      return process.awaitExit();
    }
  }

  private ChildProcess start(String script) {
    return ChildProcess.start(
        List.of("bash", "-c", "cd \"$0\" || exit\n" + script, folder.toString()), environment);
  }

  private void write(String name, String text) throws IOException {
    Path file = checkout.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
  }
}

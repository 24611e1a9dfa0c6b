package io.moraine.dist;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.testkit.ChildProcess;
import io.moraine.testkit.Exit;
import io.moraine.testkit.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Users of the archive and of the Java client, outside the checkout. They share the demo's server.
 */
class ArchiveIT {
  private static final String VERSION = System.getProperty("moraine.version");

  /** The modules that docs/deployment.md asks of a runtime. */
  private static final String RUNTIME_MODULES =
      "java.se,jdk.charsets,jdk.crypto.ec,jdk.httpserver,jdk.management,jdk.net,jdk.unsupported,jdk.zipfs";

  private static final Pattern LISTENING = Pattern.compile("listening on (\\S+)\n");

  @TempDir static Path folder;
  private static Path home;
  private static String filesAtFirst;
  private static ChildProcess demo;
  private static final Map<String, String> ENVIRONMENT = new HashMap<>();

  @BeforeAll
  static void unpackAndRunTheDemo() throws IOException {
    home = folder.resolve("my programs/moraine-" + VERSION);
    ENVIRONMENT.putAll(
        Map.of(
            "ARCHIVE",
            Project.root().resolve("dist/target/moraine-" + VERSION + ".tar.gz").toString(),
            "JAVA_HOME",
            runtimeWithoutCompiler().toString(),
            "PATH",
            folder.resolve("bin") + ":/usr/bin:/bin",
            "HOME",
            folder.resolve("home").toString(),
            "XDG_CACHE_HOME",
            "",
            "XDG_STATE_HOME",
            "",
            "XDG_CONFIG_HOME",
            ""));
    succeed(
        """
        mkdir 'my programs' bin home
        tar -xzf "$ARCHIVE" -C 'my programs'
        chmod -R a-w 'my programs'
        ln -s ../"$(echo 'my programs'/*)/bin/moraine" bin/moraine
        """);
    filesAtFirst = installedFiles();
    demo = start("MORAINE_JAVA_OPTS=-XX:TieredStopAtLevel=1 exec moraine demo --port 0");
    demo.await("the story's end", () -> demo.out().contains("Ctrl-C"));
    ENVIRONMENT.put(
        "MORAINE_URL", LISTENING.matcher(demo.out()).results().toList().get(0).group(1));
  }

  @AfterAll
  static void theInstallationIsAsItWas() {
    try {
      assertThat(demo.terminate().err()).isEmpty();
      assertThat(installedFiles()).isEqualTo(filesAtFirst);
    } finally {
      succeed("chmod -R u+w 'my programs'");
    }
  }

  @Test
  void holdsTheDocsAndEachJarOnce() throws IOException {
    assertThat(home.toFile().list()).containsExactlyInAnyOrder("README.md", "bin", "docs", "lib");
    assertThat(home.resolve("docs/deployment.md")).isNotEmptyFile();
    assertThat(succeed("find 'my programs' -name '*hadoop-client-api*' -links 2").lines())
        .hasSize(2);
    Path rocksDb = folder.resolve(succeed("find 'my programs' -name '*rocksdbjni*'").strip());
    try (JarFile jar = new JarFile(rocksDb.toFile())) {
      assertThat(jar.stream().map(entry -> entry.getName().replace("librocksdbjni-", "")))
          .contains("linux64.so", "linux-aarch64.so", "osx-arm64.jnilib", "osx-x86_64.jnilib")
          .doesNotContain("win64.dll");
    }
  }

  @Test
  void commandsStartFromTheUsersCache() throws IOException {
    assertThat(succeed("moraine --version & moraine --version; wait $!"))
        .isEqualTo(("moraine " + VERSION + "\n").repeat(2));
    assertThat(succeed("ls home/.cache/moraine").lines())
        .filteredOn(name -> name.startsWith("files."))
        .hasSize(1);

    assertThat(succeed("MORAINE_JAVA_OPTS=-Xlog:class+load:classes.log moraine tables"))
        .contains("sales.orders");
    assertThat(Files.readString(folder.resolve("classes.log")))
        .contains("databind.ObjectMapper source: shared");
  }

  @Test
  void tablesAreLoadedMergedAndQueriedWhereOthersCanWriteTheCache() {
    String out =
        succeed(
            """
            mkdir -p open/moraine && chmod a+w open/moraine
            export XDG_CACHE_HOME=$PWD/open
            printf 'id,city\\n1,Oslo\\n2,Bern\\n' > cities.csv
            moraine branch etl
            moraine load sales.cities cities.csv --ref etl
            moraine merge etl --into main
            """);
    assertThat(folder.resolve("open/moraine")).as(out).isEmptyDirectory();

    assertThat(
            succeed(
                "XDG_CACHE_HOME=$PWD/own moraine sql 'select max(city) as last from sales.cities'"
                    + " --format csv"))
        .isEqualTo("last\nOslo\n");
    assertThat(succeed("ls own/moraine/data-*/native")).contains("duckdb_java");
  }

  /** The dependency and the program are those of the docs. */
  @Test
  void aSeparateMavenProjectUsesTheInstalledClient() throws IOException {
    String page = Files.readString(Project.root().resolve("docs/deployment.md"));
    String rootPom = Files.readString(Project.root().resolve("pom.xml"));
    Path project = Files.createDirectories(folder.resolve("project/src/main/java"));
    Files.writeString(project.resolve("Branches.java"), between(page, "```java\n", "```"));
    // Plugins in the versions that this build has fetched, since the project builds offline.
    Files.writeString(
        folder.resolve("project/pom.xml"),
        """
        <project>
          <modelVersion>4.0.0</modelVersion>
          <groupId>example</groupId><artifactId>branches</artifactId><version>1</version>
          <properties><maven.compiler.release>17</maven.compiler.release></properties>
          <dependencies>%s</dependencies>
        </project>
        """
            .formatted(between(page, "```xml\n", "```")));
    String compiler = pluginOf(rootPom, "maven-compiler-plugin");
    String exec =
        pluginOf(Files.readString(Project.root().resolve("dist/pom.xml")), "exec-maven-plugin");

    Exit exit =
        ChildProcess.run(
            List.of(
                Project.root().resolve("mvnw").toString(),
                "-B",
                "-q",
                "--offline",
                "-f",
                folder.resolve("project/pom.xml").toString(),
                "-Dmaven.repo.local=" + folder.resolve("repository"),
                "-Dmaven.repo.local.tail="
                    + Project.root().resolve("dist/target/repository")
                    + ","
                    + System.getProperty("moraine.repository"),
                "org.apache.maven.plugins:" + compiler + ":compile",
                "org.codehaus.mojo:" + exec + ":java",
                "-Dexec.mainClass=Branches",
                "-Dexec.args=" + ENVIRONMENT.get("MORAINE_URL")),
            Map.of(
                "JAVA_HOME",
                System.getProperty("java.home"),
                "MAVEN_OPTS",
                "-XX:TieredStopAtLevel=1"));

    assertThat(exit.code()).as(exit.output()).isZero();
    assertThat(exit.out()).containsPattern("from-java starts at [0-9a-f]{64}");
  }

  private static String pluginOf(String pom, String plugin) {
    return plugin + ":" + between(pom.substring(pom.indexOf(plugin)), "<version>", "</version>");
  }

  private static String between(String text, String start, String end) {
    assertThat(text).contains(start);
    int from = text.indexOf(start) + start.length();
    return text.substring(from, text.indexOf(end, from));
  }

  /** Some JDKs come without the files that jlink needs; then the tests' own must do. */
  private static Path runtimeWithoutCompiler() {
    Path jdk = Path.of(System.getProperty("java.home"));
    if (!Files.isDirectory(jdk.resolve("jmods"))) {
      return jdk;
    }
    Path runtime = folder.resolve("runtime");
    assertThat(
            ToolProvider.findFirst("jlink")
                .orElseThrow()
                .run(
                    System.out,
                    System.err,
                    "--add-modules",
                    RUNTIME_MODULES,
                    "--output",
                    runtime.toString()))
        .isZero();
    assertThat(runtime.resolve("bin/javac")).doesNotExist();
    return runtime;
  }

  /** Root may write to a read-only folder, so the test looks for itself. */
  private static String installedFiles() {
    return succeed("ls -liR 'my programs' | grep -v '^total '");
  }

  private static String succeed(String script) {
    try (ChildProcess process = start(script)) {
      Exit exit = process.awaitExit();
      assertThat(exit.code()).as("%s%n%s", script, exit.output()).isZero();
      assertThat(exit.err()).as(script).isEmpty();
      return exit.out();
    }
  }

  private static ChildProcess start(String script) {
    return ChildProcess.start(
        List.of("bash", "-ec", "cd \"$0\"\n" + script, folder.toString()), ENVIRONMENT);
  }
}

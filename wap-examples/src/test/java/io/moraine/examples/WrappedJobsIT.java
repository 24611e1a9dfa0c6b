package io.moraine.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.client.api.Entry;
import io.moraine.client.api.PageRequest;
import io.moraine.testkit.ChildProcess;
import io.moraine.testkit.Exit;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.PackagedProgram;
import io.moraine.testkit.Programs;
import io.moraine.testkit.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Python package and {@code moraine run}, on a server whose policy they may replace. */
class WrappedJobsIT {
  @TempDir static Path folder;
  private static MoraineServer server;
  private static Path moraine;

  @BeforeAll
  static void start() throws IOException {
    server = MoraineServer.start(folder.resolve("data"));
    moraine = folder.resolve("moraine");
    Files.writeString(
        moraine, "#!/bin/sh\nexec %s \"$@\"\n".formatted(PackagedProgram.CLI.shellCommand()));
    Files.setPosixFilePermissions(moraine, PosixFilePermissions.fromString("rwx------"));
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void thePythonPackagePassesItsTests() {
    Path python = Programs.requirePython("pyiceberg", "pyarrow", "pytest");
    Path project = Project.root().resolve("catalog-api/python");

    Exit exit =
        ChildProcess.run(
            List.of(
                python.toString(),
                "-B",
                "-m",
                "pytest",
                "-q",
                "-p",
                "no:cacheprovider",
                project.toString()),
            Map.of(
                "MORAINE_TEST_URL",
                server.url().toString(),
                "MORAINE_TEST_CLI",
                moraine.toString()));

    assertThat(exit.code()).as(exit.output()).isZero();
  }

  @Test
  void theEnvironmentWinsOverPyIcebergsConfigurationFile() throws IOException {
    Path python = Programs.requirePython("pyiceberg");
    Files.writeString(
        folder.resolve(".pyiceberg.yaml"),
        """
        default-catalog: other
        catalog:
          other:
            type: in-memory
          Default:
            type: in-memory
            warehouse: main
            prefix: main
        """);
    String job =
        "from pyiceberg.catalog import load_catalog; load_catalog().create_namespace('python')";

    assertThat(run("python", List.of(python.toString(), "-c", job))).containsExactly("python");
    assertThat(server.client().commit(server.client().commit("python").parents().get(1)).author())
        .isEqualTo("Zoe B");
  }

  @Test
  void theDocumentedSparkSettingsFollowTheRun() throws IOException {
    List<String> job =
        new ArrayList<>(List.of(Project.java().toString(), "-XX:TieredStopAtLevel=1"));
    job.addAll(List.of("--add-opens=java.base/sun.nio.ch=ALL-UNNAMED", "-XX:+UseSerialGC"));
    job.addAll(List.of("-cp", System.getProperty("java.class.path")));
    // spark-submit hands its settings to the driver as system properties.
    Pattern.compile("--conf (\\S+)")
        .matcher(Files.readString(Project.root().resolve("docs/run.md")))
        .results()
        .forEach(setting -> job.add("-D" + setting.group(1)));
    job.addAll(List.of("-Dspark.sql.warehouse.dir=" + folder, SparkJob.class.getName()));

    assertThat(run("spark", job)).containsExactly("spark", "spark.orders");
  }

  /** Knows nothing of Moraine. */
  static final class SparkJob {
    private SparkJob() {}

    public static void main(String[] arguments) {
      SparkSession spark =
          SparkSession.builder()
              .master("local[1]")
              .config("spark.driver.host", "127.0.0.1")
              .config("spark.ui.enabled", "false")
              .getOrCreate();
      spark.sql("CREATE NAMESPACE spark");
      spark.sql("CREATE TABLE spark.orders (id INT)");
      spark.stop();
    }
  }

  /** Runs a job into a new target, and returns the names that were published there. */
  private static List<String> run(String target, List<String> job) {
    server.client().createBranch(target, "main");
    List<String> command =
        new ArrayList<>(List.of(moraine.toString(), "run", "--into", target, "--"));
    command.addAll(job);
    Exit exit =
        ChildProcess.run(
            command,
            Map.of(
                "MORAINE_URL", server.url().toString(),
                "MORAINE_AUTHOR", "Zoe B",
                "PYICEBERG_HOME", folder.toString(),
                "XDG_STATE_HOME", folder.toString()));
    assertThat(exit.code()).as(exit.output()).isZero();
    return server.client().entries(target, PageRequest.first(10)).items().stream()
        .map(Entry::name)
        .toList();
  }
}

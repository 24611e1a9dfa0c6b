package io.moraine.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.testkit.ChildProcess;
import io.moraine.testkit.Exit;
import io.moraine.testkit.PackagedProgram;
import io.moraine.testkit.Programs;
import io.moraine.testkit.Project;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Runs the UI's Playwright tests, which drive Chromium against the packaged server. They load their
 * data with the CLI, so they run in this module, which is built after the server.
 */
class BrowserIT {
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  @Test
  void playwrightPasses() {
    Path npx = Programs.require("npx");
    Path chromium = Programs.require("chromium");
    Programs.requireFile("ui/node_modules/@playwright", "`npm ci` in ui/ installs it");
    Programs.requireFile(
        "catalog-api/server/target/classes/ui", "a build with Node and without -Dui.skip makes it");
    List<String> command =
        List.of(
            "sh",
            "-c",
            "cd \"$0\" && exec \"$1\" --no-install playwright test",
            Project.root().resolve("ui").toString(),
            npx.toString());
    String path =
        Stream.of(
                Project.java().getParent(),
                chromium.getParent(),
                npx.getParent(),
                System.getenv("PATH"))
            .map(String::valueOf)
            .collect(Collectors.joining(File.pathSeparator));

    Map<String, String> environment =
        Map.of(
            "PATH",
            path,
            "MORAINE_TEST_SERVER_JVM",
            String.join("\n", PackagedProgram.SERVER.jvmOptions()),
            "MORAINE_TEST_CLI_JVM",
            String.join("\n", PackagedProgram.CLI.jvmOptions()));
    try (ChildProcess playwright = ChildProcess.start(command, environment)) {
      Exit exit = playwright.awaitExit(PATIENCE);
      assertThat(exit.code()).as("%s", exit.output()).isZero();
    }
  }
}

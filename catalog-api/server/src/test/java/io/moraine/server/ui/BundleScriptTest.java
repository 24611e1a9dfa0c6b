package io.moraine.server.ui;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.testkit.ChildProcess;
import io.moraine.testkit.Exit;
import io.moraine.testkit.Programs;
import io.moraine.testkit.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The build's step, with a PATH on which {@code node} and {@code npm} are scripts or missing. */
class BundleScriptTest {
  private static final String NPM =
      """
      #!/bin/sh
      echo "$1" >> ../calls
      [ ! -e "fail-$1" ] || { echo 'words from npm'; exit 1; }
      case $1 in
        ci) mkdir -p node_modules && : > node_modules/.package-lock.json ;;
        run) mkdir -p dist && cp index.html dist ;;
      esac
      """;

  @TempDir Path folder;
  private Path bundled;

  @BeforeEach
  void layOut() throws IOException {
    bundled = folder.resolve("target/classes/ui/index.html");
    write("bin/node", "#!/bin/sh\necho v20.19.0");
    write("bin/npm", NPM);
    write("ui/package.json", "{}");
    write("ui/package-lock.json", "{}");
    write("ui/index.html", "first");
    for (String tool : List.of("awk", "cat", "cksum", "cp", "find", "mkdir", "rm", "sort")) {
      Files.createSymbolicLink(folder.resolve("bin/" + tool), Programs.require(tool));
    }
  }

  @Test
  void installsAndBuildsOnlyWhatChanged() throws IOException {
    assertThat(run("false")).isEqualTo(new Exit(0, "", ""));
    write("ui/e2e/new.spec.ts", "");
    run("false");
    assertThat(folder.resolve("calls")).hasContent("ci\nrun");

    write("ui/index.html", "second");
    run("false");
    assertThat(bundled).hasContent("second");
    assertThat(folder.resolve("calls")).hasContent("ci\nrun\nrun");

    write("ui/package-lock.json", "{ }");
    Files.setLastModifiedTime(
        folder.resolve("ui/node_modules/.package-lock.json"), FileTime.fromMillis(0));
    run("false");
    assertThat(folder.resolve("calls")).hasContent("ci\nrun\nrun\nci\nrun");
  }

  @ParameterizedTest
  @CsvSource({
    "true, v22.1.0, ui.skip is set",
    "false, v20.9.0, this is v20.9.0",
    "false, , none on the PATH"
  })
  void leavesNoEarlierBundleBehind(String skip, String version, String reason) throws IOException {
    run("false");
    assertThat(bundled).exists();
    Files.delete(folder.resolve("bin/node"));
    if (version != null) {
      write("bin/node", "#!/bin/sh\necho " + version);
    }

    Exit exit = run(skip);

    assertThat(exit.code()).isZero();
    assertThat(exit.out()).startsWith("The web UI is left out").contains(reason);
    assertThat(bundled.getParent()).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"ci", "run"})
  void aFailureOfNpmFailsTheBuild(String step) throws IOException {
    write("ui/fail-" + step, "");

    Exit exit = run("false");

    assertThat(exit.code()).isOne();
    assertThat(exit.output()).contains("words from npm", "-Dui.skip");
  }

  private Exit run(String skip) {
    Path script = Project.root().resolve("catalog-api/server/src/main/sh/bundle-ui.sh");
    return ChildProcess.run(
        List.of("sh", script.toString(), folder + "/ui", folder + "/target", skip),
        Map.of("PATH", folder + "/bin"));
  }

  private void write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
  }
}

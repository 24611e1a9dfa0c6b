package io.moraine.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.opentest4j.AssertionFailedError;
import org.opentest4j.TestAbortedException;

class ProgramsTest {
  @TempDir Path root;
  private final List<String> console = new ArrayList<>();

  @Test
  void prefersTheCheckoutsToolsToThePath() throws IOException {
    Path installed = program(".tools/bin/example");
    Path onPath = program("bin/example");
    var programs = new Programs(root, Map.of("PATH", onPath.getParent().toString()), console::add);

    assertThat(programs.find("example", "example", any -> true)).isEqualTo(installed);
    assertThat(programs.find("example", "example", onPath::equals)).isEqualTo(onPath);
  }

  @Test
  void aMissingProgramSkipsTheTest() {
    var programs = new Programs(root, Map.of(), console::add);

    assertThatThrownBy(() -> programs.find("example", "an imaginary program", any -> true))
        .isInstanceOf(TestAbortedException.class)
        .hasMessageContaining("an imaginary program is neither in .tools/bin nor on the PATH");
    assertThat(console).singleElement().asString().startsWith("SKIPPED: an imaginary program");
  }

  @Test
  void aMissingProgramFailsTheTestInCi() {
    var programs = new Programs(root, Map.of("CI", "true"), console::add);

    assertThatThrownBy(() -> programs.find("example", "example", any -> true))
        .isInstanceOf(AssertionFailedError.class);
  }

  private Path program(String path) throws IOException {
    Path file = root.resolve(path);
    Files.createDirectories(file.getParent());
    return Files.createFile(
        file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }
}

package io.moraine.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.testkit.Project;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The pinned transcripts in {@code src/test/transcripts}. */
final class Transcripts {
  private Transcripts() {}

  /** With {@code -Dmoraine.update} the file is rewritten, to be reviewed as a diff. */
  static void check(String name, String actual) {
    Path file = Project.root().resolve("cli/src/test/transcripts/" + name + ".txt");
    assertThat(actual).doesNotContain("Unexpected failure");
    try {
      if (System.getProperty("moraine.update") != null) {
        Files.writeString(file, actual);
      }
      assertThat(actual).as(file.toString()).isEqualTo(Files.readString(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

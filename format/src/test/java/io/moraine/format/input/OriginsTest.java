package io.moraine.format.input;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.format.spill.ScratchFolder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OriginsTest {
  @ParameterizedTest
  @CsvSource({
    "Zo%C3%AB, Zoë",
    "Zo%EB, Zoë",
    "a%2Fb+c, a/b+c",
    "100%, 100%",
    "%24x, $x",
    "__HIVE_DEFAULT_PARTITION__, ''"
  })
  void aFoldersValueLosesNoCharacter(String written, String value, @TempDir Path folder)
      throws IOException {
    Files.writeString(
        Files.createDirectory(folder.resolve("city=" + written)).resolve("a.csv"), "id\n1\n");

    try (var scratch = new ScratchFolder()) {
      assertThat(
              Origins.of(
                  List.of(folder.toString()), InputStream.nullInputStream(), scratch, note -> {}))
          .extracting(Origin::folderValues)
          .containsExactly(Map.of("city", value));
    }
  }
}

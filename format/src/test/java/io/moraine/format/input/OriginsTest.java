package io.moraine.format.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.format.rows.DataException;
import io.moraine.format.spill.ScratchFolder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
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
    write(folder.resolve("city=" + written).resolve("a.csv"));

    assertThat(originsIn(folder))
        .extracting(Origin::folderValues)
        .containsExactly(Map.of("city", value));
  }

  @ParameterizedTest
  @CsvSource({
    "_delta_log/0.json, '', a Delta Lake table",
    "_delta_log/0.json, data/day=1, a Delta Lake table",
    "_spark_metadata/0, '', the output of a Spark stream",
    "_spark_metadata/0, data/day=1, the output of a Spark stream",
    ".hoodie/hoodie.properties, '', a Hudi table",
    "data/day=1/.hoodie_partition_metadata, data/day=1, a Hudi table",
    "metadata/v1.metadata.json, '', an Iceberg table",
    "metadata/v1.metadata.json.gz, data, an Iceberg table",
    "metadata/v1.metadata.json, data/day=1, an Iceberg table",
    "data/day=1/day=2/b.csv, '', one partition column twice"
  })
  void aFolderWhoseRowsAreInDoubtIsRefused(
      String sign, String loaded, String cause, @TempDir Path folder) throws IOException {
    write(folder.resolve("data/day=1/a.csv"));
    write(folder.resolve(sign));

    assertThatThrownBy(() -> originsIn(folder.resolve(loaded)))
        .isInstanceOf(DataException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void foldersNamedDataAndMetadataMakeNoTable(@TempDir Path folder) throws IOException {
    write(folder.resolve("data/a.csv"));
    write(folder.resolve("metadata/columns.csv"));

    assertThat(originsIn(folder.resolve("data"))).hasSize(1);
  }

  private static void write(Path file) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, "id\n1\n");
  }

  private static List<Origin> originsIn(Path folder) {
    try (var scratch = new ScratchFolder()) {
      return Origins.of(
          List.of(folder.toString()), InputStream.nullInputStream(), scratch, note -> {});
    }
  }
}

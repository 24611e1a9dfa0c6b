package io.moraine.format.delta;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.format.folder.SourceFolder;
import io.moraine.format.folder.SourceTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeltaLogTest {
  private static final String FIRST_COMMIT =
      """
      {"protocol": {"minReaderVersion": 1, "minWriterVersion": 2}}
      {"metaData": {"id": "t", "format": {"provider": "parquet", "options": {}}, \
      "schemaString": "{\\"type\\": \\"struct\\", \\"fields\\": []}", \
      "partitionColumns": [], "configuration": {}}}
      """;

  @TempDir Path table;

  @BeforeEach
  void writeThreeCommits() throws IOException {
    Files.createDirectory(table.resolve("_delta_log"));
    write(0, "json", FIRST_COMMIT);
    write(1, "json", "{\"commitInfo\": {}}");
    write(2, "json", "{\"commitInfo\": {}}");
  }

  @ParameterizedTest
  @CsvSource({
    "json, '{\"add\": '",
    "json, ' '",
    "json, '{\"add\": {\"path\": 7}}'",
    "checkpoint.parquet, no Parquet at all"
  })
  void aDamagedFileIsNamed(String suffix, String content) throws IOException {
    String key = write(1, suffix, content);

    assertThatThrownBy(this::read).hasMessageContaining(": " + key + ": ");
  }

  @Test
  void aFileThatKernelCanDoWithoutIsNotBlamed() throws IOException {
    write(2, "crc", "{");
    assertThat(read().log().version()).isEqualTo(2);

    write(3, "json", "{\"protocol\": {\"minReaderVersion\": 99, \"minWriterVersion\": 99}}");
    assertThatThrownBy(this::read).hasMessageContaining("99").hasMessageNotContaining("_delta_log");
  }

  private String write(int version, String suffix, String content) throws IOException {
    String key = "_delta_log/%020d.%s".formatted(version, suffix);
    Files.writeString(table.resolve(key), content);
    return key;
  }

  private SourceTable read() {
    try (var folder = SourceFolder.open(table.toString(), Map.of())) {
      return DeltaLog.read(folder);
    }
  }
}

package io.moraine.server.startup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is left wherever a restore is killed. */
class DataFolderTest {
  @TempDir Path data;

  @Test
  void anUnfinishedRestoreDoesNotServeAndIsReplacedByTheNext() throws IOException {
    write(data.resolve("warehouse/table"), "rows");
    // Unlike an exception, this passes every clean-up, as a kill does.
    assertThatThrownBy(
            () ->
                DataFolder.restore(
                    data,
                    1,
                    (store, records) -> {
                      write(store.resolve("half"), "");
                      throw new UnknownError("killed");
                    }))
        .hasMessage("killed");
    assertThat(data.resolve("restore.unfinished/store/half")).exists();

    assertThatThrownBy(() -> DataFolder.open(data))
        .hasMessageContaining("holds a restore that did not finish");

    DataFolder.restore(data, 1, (store, records) -> write(store.resolve("whole"), ""));
    DataFolder.open(data).close();
    assertThat(data.resolve("store").toFile().list()).containsExactly("whole");
    assertThat(data.resolve("warehouse/table")).hasContent("rows");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3})
  void aServerCompletesTheMovesOfAFinishedRestore(int moved) throws IOException {
    List<String> files = List.of("format-version", "records/file", "store/file");
    Path finished = Files.createDirectory(data.resolve("restore.finished"));
    for (int i = 0; i < files.size(); i++) {
      write((i < moved ? data : finished).resolve(files.get(i)), "1");
    }
    assertThatThrownBy(() -> DataFolder.restore(data, 1, (store, records) -> {}))
        .hasMessageContaining("holds a catalog already");

    DataFolder.open(data).close();

    assertThat(files).allSatisfy(file -> assertThat(data.resolve(file)).hasContent("1"));
    assertThat(finished).doesNotExist();
  }

  private static void write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }
}

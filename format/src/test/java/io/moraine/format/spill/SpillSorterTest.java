package io.moraine.format.spill;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpillSorterTest {
  @TempDir Path folder;

  /** In memory, in a few runs, and in more runs than are merged at once. */
  @ParameterizedTest
  @ValueSource(longs = {1 << 20, 10_000, 100})
  void sortsStablyAndLeavesNothing(long memoryBytes) throws IOException {
    Random random = new Random(1);
    List<String> added = new ArrayList<>();
    List<String> sorted = new ArrayList<>();
    try (var scratch = new ScratchFolder(folder)) {
      var sorter = new SpillSorter(scratch, memoryBytes);
      for (int record = 0; record < 1000; record++) {
        String key = List.of("", "a", "ab", "é").get(random.nextInt(4)) + random.nextInt(5);
        added.add(key + " " + record);
        sorter.add(key.getBytes(UTF_8), (" " + record).getBytes(UTF_8));
      }
      try (var records = sorter.sorted()) {
        records.forEachRemaining(
            next -> sorted.add(new String(next.key(), UTF_8) + new String(next.value(), UTF_8)));
      }
    }

    added.sort(Comparator.comparing(text -> text.substring(0, text.indexOf(' '))));
    assertThat(sorted).isEqualTo(added);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void anAbandonedFolderGoesWithTheNextUse() throws IOException {
    Path abandoned = Files.createDirectory(folder.resolve("moraine-scratch-0-old"));
    Path fresh = Files.createDirectory(folder.resolve("moraine-scratch-0-new"));
    Files.writeString(abandoned.resolve("0.run"), "rows");
    Files.setLastModifiedTime(abandoned, FileTime.fromMillis(0));

    try (var scratch = new ScratchFolder(folder)) {
      scratch.newPath(".run");
    }

    assertThat(abandoned).doesNotExist();
    assertThat(fresh).exists();
  }
}

package io.moraine.core.merge.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.io.TempDirFactory;

/**
 * Runs the oracle. The system properties {@code oracle.histories}, {@code oracle.seed} (the first),
 * {@code oracle.threads} and {@code oracle.failures} (after how many to stop) make a longer run.
 */
class MergeOracleTest {
  private static final int DEFAULT_HISTORIES = 100;

  @Test
  void randomHistoriesGiveTheModelsRows(@TempDir(factory = InMemory.class) Path folder)
      throws Exception {
    int histories = Integer.getInteger("oracle.histories", DEFAULT_HISTORIES);
    Oracle oracle = new Oracle(folder, Integer.getInteger("oracle.failures", 1));

    List<String> failures =
        oracle.run(
            Long.getLong("oracle.seed", 1), histories, Integer.getInteger("oracle.threads", 4));

    System.out.println(oracle.tally);
    assertThat(failures).isEmpty();
    if (histories >= DEFAULT_HISTORIES) {
      checkEnoughMerged(oracle.tally, histories);
    }
  }

  /** An engine that refuses whatever is hard gives no wrong row either. */
  private static void checkEnoughMerged(Tally tally, int histories) {
    assertThat(tally.of("collection that freed files")).isGreaterThan(histories / 4);
    for (String operation :
        List.of(
            "merge of rows from both sides",
            "cherry-pick",
            "rebase",
            "revert",
            "revert of a merge",
            "restore")) {
      assertThat(tally.of(operation + " MERGED"))
          .as("times that a %s landed", operation)
          .isGreaterThan(Math.max(histories / 50, tally.of(operation + " CONFLICTED") / 4));
    }
  }

  /** A RAM disk where there is one, since the catalog syncs every file. */
  static final class InMemory implements TempDirFactory {
    @Override
    public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext context)
        throws IOException {
      Path memory = Path.of("/dev/shm");
      boolean isRoomy =
          Files.isWritable(memory) && Files.getFileStore(memory).getUsableSpace() > 2L << 30;
      return isRoomy
          ? Files.createTempDirectory(memory, "oracle")
          : Files.createTempDirectory("oracle");
    }
  }
}

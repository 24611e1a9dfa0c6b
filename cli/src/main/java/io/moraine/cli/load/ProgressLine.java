package io.moraine.cli.load;

import io.moraine.cli.output.Output;
import io.moraine.cli.output.Words;
import io.moraine.format.load.Progress;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Shows on a terminal how far a load is, a few times a second. */
final class ProgressLine implements Progress {
  private static final long INTERVAL_NANOS = Duration.ofMillis(200).toNanos();

  private final Output output;
  private long shownAt = System.nanoTime();
  private @Nullable Stage shown;

  ProgressLine(Output output) {
    this.output = output;
  }

  @Override
  public synchronized void update(Stage stage, double share, long rows) {
    long now = System.nanoTime();
    if (stage == shown && now - shownAt < INTERVAL_NANOS) {
      return;
    }
    shown = stage;
    shownAt = now;
    String bar = " " + Words.bar(share) + " " + (int) (share * 100) + "%";
    output.progress(
        switch (stage) {
          case SURVEYING -> "Finding types" + bar;
          case LOADING -> "Loading" + bar + "  " + Words.count(rows, "row");
          case WRITING_SORTED -> "Writing in order" + bar + "  " + Words.count(rows, "row");
          case COMMITTING -> "Committing " + Words.count(rows, "row");
        });
  }
}

package io.moraine.core.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.error.Limit;
import io.moraine.core.error.Limits;
import io.moraine.format.upkeep.JobMonitor;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class JobRunnerTest {
  private final JobRunner runner = new JobRunner(new Limits(Map.of(Limit.JOB_QUEUE, 2)));

  private record Submitted(Run run, CompletableFuture<Ending> ending) {
    Ending.Kind end() {
      return ending.join().kind();
    }
  }

  @AfterEach
  void close() throws InterruptedException {
    assertThat(runner.close(Duration.ofSeconds(30))).isTrue();
  }

  @Test
  void heavyJobsWaitForEachOtherAndLightOnesDoNot() {
    Submitted first = endless();
    Submitted second = submit(Lane.HEAVY, monitor -> {});

    assertThat(submit(Lane.LIGHT, monitor -> {}).end()).isEqualTo(Ending.Kind.SUCCEEDED);
    assertThat(second.ending).isNotDone();
    assertThat(first.run.progress()).contains(new Run.Progress("Spinning", 1, -1));
    runner.cancel(first.run);
    assertThat(first.end()).isEqualTo(Ending.Kind.CANCELLED);
    assertThat(second.end()).isEqualTo(Ending.Kind.SUCCEEDED);
  }

  @Test
  void aFullQueueRefusesUntilAJobLeavesIt() {
    Submitted first = endless();
    AtomicBoolean ran = new AtomicBoolean();
    Submitted cancelled = submit(Lane.HEAVY, monitor -> ran.set(true));
    Submitted last = submit(Lane.HEAVY, monitor -> {});

    assertThatThrownBy(runner::checkRoom)
        .isInstanceOfSatisfying(
            CatalogException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.BUSY))
        .hasMessageContaining("max-job-queue (2)");
    runner.cancel(cancelled.run);
    assertThat(cancelled.ending).isDone();
    assertThatCode(runner::checkRoom).doesNotThrowAnyException();
    runner.cancel(first.run);
    assertThat(last.end()).isEqualTo(Ending.Kind.SUCCEEDED);
    assertThat(ran).isFalse();
  }

  @Test
  void runningOutOfMemoryFailsOnlyTheJob() {
    Submitted greedy =
        submit(Lane.HEAVY, monitor -> monitor.advance("", new long[Integer.MAX_VALUE].length, 0));

    assertThat(greedy.end()).isEqualTo(Ending.Kind.FAILED);
    assertThat(greedy.ending.join().ranOutOfMemory()).isTrue();
    assertThat(submit(Lane.HEAVY, monitor -> {}).end()).isEqualTo(Ending.Kind.SUCCEEDED);
  }

  @Test
  void aJobThatFinishesInSpiteOfACancellationHasSucceeded() {
    CompletableFuture<Boolean> started = new CompletableFuture<>();
    CompletableFuture<Boolean> cancelled = new CompletableFuture<>();
    Submitted job =
        submit(
            Lane.HEAVY,
            monitor -> {
              started.complete(true);
              cancelled.join();
            });
    started.join();
    runner.cancel(job.run);
    cancelled.complete(true);

    assertThat(job.end()).isEqualTo(Ending.Kind.SUCCEEDED);
  }

  @Test
  void closingInterruptsWhatRunsAndStartsNothingMore() throws InterruptedException {
    Submitted running = endless();
    Submitted waiting = submit(Lane.HEAVY, monitor -> {});

    assertThat(runner.close(Duration.ofSeconds(30))).isTrue();
    assertThat(running.end()).isEqualTo(Ending.Kind.INTERRUPTED);
    assertThat(waiting.ending).isNotDone();
    assertThatThrownBy(runner::checkRoom).hasMessageContaining("shutting down");
  }

  /** It reports from another thread, which wraps the cancellation. */
  private Submitted endless() {
    CompletableFuture<Boolean> started = new CompletableFuture<>();
    Submitted job =
        submit(
            Lane.HEAVY,
            monitor -> {
              while (true) {
                CompletableFuture.runAsync(() -> monitor.advance("Spinning", 1, -1)).join();
                started.complete(true);
              }
            });
    started.join();
    return job;
  }

  private Submitted submit(Lane lane, Consumer<JobMonitor> work) {
    CompletableFuture<Ending> ending = new CompletableFuture<>();
    Run run = new Run(work, ending::complete);
    runner.checkRoom();
    runner.submit(lane, run);
    return new Submitted(run, ending);
  }
}

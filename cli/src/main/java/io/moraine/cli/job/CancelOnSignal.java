package io.moraine.cli.job;

import io.moraine.cli.command.Context;
import io.moraine.cli.output.Output;
import io.moraine.client.MoraineException;
import io.moraine.client.api.Job;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * While open, cancels a job if a signal ends this process, and holds the process until the command
 * has said how the job ended.
 */
final class CancelOnSignal implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final Context context;
  private final Thread hook = new Thread(this::cancel, "moraine-cancel");
  private final CompletableFuture<Optional<Job>> job = new CompletableFuture<>();
  private final CompletableFuture<Boolean> closed = new CompletableFuture<>();

  /** To be opened before the request is sent, so that no signal falls between the two. */
  CancelOnSignal(Context context) {
    this.context = context;
    Runtime.getRuntime().addShutdownHook(hook);
  }

  void watch(Job started) {
    job.complete(Optional.of(started));
  }

  private void cancel() {
    Output output = context.output();
    String id = awaited(job, Optional.empty()).map(Job::id).orElse(null);
    if (id == null) {
      output.note("If a job was started, `moraine jobs` lists it.");
      return;
    }
    try {
      context.clientBuilder().timeout(PATIENCE).build().jobs().cancel(id);
      if (!awaited(closed, false)) {
        output.note("Job ", id, " is still stopping: ", context.suggest("jobs", "wait", id));
      }
    } catch (MoraineException e) {
      output.error("Job ", id, " may go on, as it could not be cancelled. ", e.error().message());
    }
  }

  private static <T> T awaited(CompletableFuture<T> future, T otherwise) {
    return future.completeOnTimeout(otherwise, PATIENCE.toMillis(), TimeUnit.MILLISECONDS).join();
  }

  @Override
  public void close() {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException e) {
      // The process ends as soon as the hook does, before the usual flush.
      context.output().flush();
    }
    job.complete(Optional.empty());
    closed.complete(true);
  }
}

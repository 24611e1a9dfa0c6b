package io.moraine.cli.run;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.moraine.cli.command.Context;
import io.moraine.cli.command.Failure;
import io.moraine.cli.output.Grid;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.Style;
import io.moraine.cli.run.Interrupts.Signal;
import io.moraine.client.MoraineException;
import io.moraine.client.api.ApiError;
import io.moraine.client.api.RefType;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** One job's way from a new branch to a merge, or to a branch that stays for inspection. */
final class Run {
  /** An error as JSON, once there is a branch. */
  record Stopped(@JsonUnwrapped ApiError error, String branch, @Nullable Integer jobExitCode) {}

  private final Context context;
  private final Output output;
  private final String branch;
  private final String target;
  private @Nullable Integer jobExitCode;
  private boolean mayHaveMerged;

  Run(Context context, String branch, String target) {
    this.context = context;
    this.output = context.output();
    this.branch = branch;
    this.target = target;
  }

  void perform(Job job, Runnable publish) {
    checkTarget();
    try (Interrupts interrupts = new Interrupts()) {
      String start = context.client().createBranch(branch, target).commit();
      output.note("Running ", job.program(), " on branch ", Style.BRANCH.of(branch));
      try {
        work(job, interrupts);
        checkWritten(start);
        publishUnlessInterrupted(publish, interrupts);
      } catch (MoraineException e) {
        mayHaveMerged &= e.code().equals(MoraineException.NO_ANSWER) || e.status() >= 500;
        throw stop(new Failure(e.error()), interrupts.received());
      } catch (Failure e) {
        throw stop(e, interrupts.received());
      }
    }
  }

  private void checkTarget() {
    if (context.client().ref(target).type() != RefType.BRANCH) {
      throw Failure.usage(target + " is a tag, not a branch", "Name a branch with --into.");
    }
    boolean isNested =
        context.environment().get(JobEnvironment.RUN_BRANCH).equals(Optional.of(target));
    if (!isNested && context.client().policies().protection(target).directWrites()) {
      output.warning(
          target, " allows direct writes, so a job that ignores its environment can write there");
      output.hint("A policy with `direct-writes: false` protects it: see `moraine policy --help`.");
    }
  }

  private void work(Job job, Interrupts interrupts) {
    checkNotInterrupted(interrupts);
    int code = job.run(interrupts);
    jobExitCode = code;
    checkNotInterrupted(interrupts);
    if (code != 0) {
      throw new Failure("JOB_FAILED", job.program() + " exited with code " + code, null);
    }
  }

  private void checkWritten(String start) {
    if (context.client().compare(start, branch).ahead() == 0) {
      throw new Failure(
          "NO_COMMIT",
          "The job made no commit on " + branch,
          "It may have written elsewhere. If it gives load_catalog a name, give that to --catalog;"
              + " a uri or warehouse in its code wins over the environment.");
    }
  }

  /** On a thread of its own, so that a signal during a long check ends the run before the merge. */
  private void publishUnlessInterrupted(Runnable publish, Interrupts interrupts) {
    checkNotInterrupted(interrupts);
    mayHaveMerged = true;
    var published =
        CompletableFuture.runAsync(publish, work -> new Thread(work, "publish").start());
    try {
      CompletableFuture.anyOf(published, interrupts.first()).join();
    } catch (CompletionException e) {
      mayHaveMerged = !(e.getCause() instanceof Failure);
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
    if (!published.isDone() || published.isCompletedExceptionally()) {
      checkNotInterrupted(interrupts);
    }
  }

  private static void checkNotInterrupted(Interrupts interrupts) {
    Optional<Signal> signal = interrupts.received();
    if (signal.isPresent()) {
      throw new Failure("INTERRUPTED", "Interrupted by SIG" + signal.get(), null);
    }
  }

  private Failure stop(Failure failure, Optional<Signal> signal) {
    ApiError error = failure.error();
    ApiError told =
        mayHaveMerged
            ? ApiError.of(
                error.code(),
                error.message(),
                "A merge that had reached the server may still land. To see: "
                    + context.suggest("reflog", target))
            : error;
    output.result(
        new Stopped(told, branch, jobExitCode),
        () -> {
          (mayHaveMerged ? new Failure(told) : failure).print(output);
          printWaysOn(error);
        });
    if (signal.isPresent()) {
      // At once, since the checks may still be running towards a merge.
      output.flush();
      System.exit(signal.get().exitCode());
    }
    return Failure.shown(error.code());
  }

  private void printWaysOn(ApiError error) {
    if (error.code().equals("REF_NOT_FOUND") && context.findRef(branch).isEmpty()) {
      output.hint(
          "The branch was deleted while the job ran. Its history: ",
          context.suggest("reflog", branch));
      return;
    }
    output.note(
        mayHaveMerged ? "Unless it does, the branch " : "Nothing was merged. The branch ",
        Style.BRANCH.of(branch),
        " stays:");
    Grid ways = new Grid().indented(2);
    ways.row("inspect", context.suggest("diff", target + "..." + branch));
    ways.row("publish", context.suggest("merge", branch, "--into", target, "-d"));
    ways.row("delete", context.suggest("branch", "-d", branch));
    ways.lines().forEach(output::note);
  }
}

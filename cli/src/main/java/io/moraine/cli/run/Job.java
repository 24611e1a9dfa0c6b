package io.moraine.cli.run;

import io.moraine.cli.command.Failure;
import io.moraine.cli.output.Output;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The user's program, with this process's standard streams and no shell between. */
final class Job {
  /** Something that the job left running may keep the pipe open for ever. */
  private static final int LAST_OUTPUT_SECONDS = 5;

  private final ProcessBuilder builder;

  Job(List<String> command, Map<String, String> variables, Output output) {
    builder = new ProcessBuilder(command).inheritIO();
    // A variable that is left alone keeps its bytes, even those that are not text.
    Map<String, String> inherited = builder.environment();
    inherited.keySet().removeIf(name -> !variables.containsKey(name));
    variables.forEach(
        (name, value) -> {
          if (!value.equals(System.getenv(name))) {
            inherited.put(name, value);
          }
        });
    if (output.isJson()) {
      builder.redirectOutput(Redirect.PIPE);
    }
  }

  String program() {
    return builder.command().get(0);
  }

  /** Returns its exit code, which is 128 plus the signal's number if one killed it. */
  int run(Interrupts interrupts) {
    Process process = start();
    interrupts.passOnTo(process);
    var copied = CompletableFuture.runAsync(() -> copyToStandardError(process.getInputStream()));
    int code = process.onExit().join().exitValue();
    copied.completeOnTimeout(null, LAST_OUTPUT_SECONDS, TimeUnit.SECONDS).join();
    return code;
  }

  private Process start() {
    try {
      return builder.start();
    } catch (IOException e) {
      String reason = String.valueOf((e.getCause() == null ? e : e.getCause()).getMessage());
      throw new Failure(
          "JOB_NOT_STARTED",
          "Cannot start " + program() + ": " + reason.replaceFirst("^error=\\d+, ", ""),
          program().contains(" ") ? "No shell splits the command: give each word apart." : null);
    }
  }

  private static void copyToStandardError(InputStream output) {
    try (output) {
      output.transferTo(new FileOutputStream(FileDescriptor.err));
    } catch (IOException e) {
      // Nobody reads any more. The closed pipe tells the job so, as it would without us.
    }
  }
}

package io.moraine.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** A process whose output is kept, and that ends no later than this JVM. */
public final class ChildProcess implements AutoCloseable {
  // Generous, since a limit is only there to turn a hang into a failure.
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final long POLL_MILLIS = 20;
  private static final Map<String, String> NO_CLOUD =
      Map.of(
          "AWS_EC2_METADATA_DISABLED", "true",
          "AWS_REGION", "us-east-1",
          "AWS_ACCESS_KEY_ID", "test",
          "AWS_SECRET_ACCESS_KEY", "test");

  private final String name;
  private final Process process;
  private final Capture out;
  private final Capture err;

  private ChildProcess(String name, Process process) {
    this.name = name;
    this.process = process;
    out = Capture.of(process.getInputStream());
    err = Capture.of(process.getErrorStream());
  }

  /**
   * Starts a command with empty input. Unless {@code environment} says otherwise, it sees dummy AWS
   * keys, no cloud metadata service and none of the developer's own {@code MORAINE_} settings.
   */
  public static ChildProcess start(List<String> command, Map<String, String> environment) {
    ProcessBuilder builder = new ProcessBuilder(command);
    builder
        .environment()
        .keySet()
        .removeIf(key -> key.startsWith("MORAINE_") || key.startsWith("AWS_"));
    builder.environment().putAll(NO_CLOUD);
    builder.environment().putAll(environment);
    try {
      Process process = builder.start();
      process.getOutputStream().close();
      killWithThisJvm(process);
      return new ChildProcess(String.join(" ", command), process);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot start " + command, e);
    }
  }

  /** Runs a command to its end. */
  public static Exit run(List<String> command, Map<String, String> environment) {
    try (ChildProcess child = start(command, environment)) {
      return child.awaitExit();
    }
  }

  // A shutdown hook would miss a JVM that is killed. The watcher's input closes however this JVM
  // ends, and the watcher is dismissed as soon as the id could pass to another process.
  private static void killWithThisJvm(Process process) throws IOException {
    String script = "read -r _ || kill -9 $(pgrep -P \"$0\") \"$0\"";
    Process watcher =
        new ProcessBuilder("sh", "-c", script, Long.toString(process.pid()))
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    var unused = process.onExit().thenRun(() -> watcher.toHandle().destroyForcibly());
  }

  public long pid() {
    return process.pid();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  /** Standard output so far. */
  public String out() {
    return out.text();
  }

  /** Standard output so far, then standard error so far. */
  public String output() {
    return out.text() + err.text();
  }

  /** Waits for a condition. If the process ends first or it never holds, fails with the output. */
  public void await(String what, BooleanSupplier condition) {
    if (!livesUntil(what, condition)) {
      throw failure("Exit code %d while waiting for %s".formatted(awaitExit().code(), what));
    }
  }

  /** Waits until a condition holds (true) or the process ends (false). */
  boolean livesUntil(String what, BooleanSupplier condition) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!condition.getAsBoolean()) {
      if (endsWithin(Duration.ofMillis(POLL_MILLIS))) {
        return false;
      }
      if (System.nanoTime() - deadline > 0) {
        kill();
        throw failure("Gave up waiting for " + what);
      }
    }
    return true;
  }

  public Exit awaitExit() {
    return awaitExit(PATIENCE);
  }

  public Exit awaitExit(Duration patience) {
    if (!endsWithin(patience)) {
      kill();
      throw failure("Gave up waiting for the process to end");
    }
    return new Exit(process.exitValue(), out.wholeText(), err.wholeText());
  }

  /** Sends SIGTERM and waits for the end. */
  public Exit terminate() {
    // Process.destroy would also close the streams, and lose the last words.
    process.toHandle().destroy();
    return awaitExit();
  }

  /** Sends SIGKILL to the process and all that it started, and waits for its end. */
  public void kill() {
    if (!process.isAlive()) {
      return;
    }
    // Children first: once their parent is gone they can no longer be found.
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.toHandle().destroyForcibly();
    process.onExit().join();
  }

  @Override
  public void close() {
    kill();
  }

  private boolean endsWithin(Duration limit) {
    try {
      return process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      kill();
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while waiting for " + name, e);
    }
  }

  private IllegalStateException failure(String problem) {
    return new IllegalStateException("%s: %s\n%s".formatted(problem, name, output()));
  }
}

package io.moraine.server.operations;

import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Ends the process after an {@link OutOfMemoryError} that nothing was prepared for, since any
 * thread may have been left half way. Every framework here logs what it catches, so the log is the
 * one place where all such errors pass. The JVM's own flag would also end the server for a job or
 * check that is too large, which fails by itself and would run again after the restart.
 */
@Singleton
final class OutOfMemoryExit {
  /** As with {@code -XX:+ExitOnOutOfMemoryError}. */
  private static final int EXIT_CODE = 3;

  private static final int MAX_CAUSES = 20;

  void install(@Observes StartupEvent started) {
    Logger root = Logger.getLogger("");
    root.addHandler(
        new Handler() {
          @Override
          public void publish(LogRecord line) {
            haltIfOutOfMemory(line.getThrown());
          }

          @Override
          public void flush() {}

          @Override
          public void close() {}
        });
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, thrown) -> {
          haltIfOutOfMemory(thrown);
          org.jboss.logging.Logger.getLogger(OutOfMemoryExit.class)
              .error("The thread " + thread.getName() + " failed", thrown);
        });
  }

  private static void haltIfOutOfMemory(@Nullable Throwable thrown) {
    Throwable cause = thrown;
    for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++) {
      if (cause instanceof OutOfMemoryError) {
        halt();
      }
      cause = cause.getCause();
    }
  }

  /** Without an orderly shutdown, which needs memory. What was acknowledged is on disk. */
  @SuppressWarnings("SystemOut")
  private static void halt() {
    try {
      System.err.println("error: The server ran out of memory, and ends");
      System.err.println("hint: Give it a larger heap, as in MORAINE_JAVA_OPTS=-Xmx4g.");
    } finally {
      Runtime.getRuntime().halt(EXIT_CODE);
    }
  }
}

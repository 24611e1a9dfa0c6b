package io.moraine.server.operations;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.moraine.server.startup.ServerSettings;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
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

  private static final String MESSAGE =
      "error: The server ran out of memory, and ends. Give it a larger heap, as in"
          + " MORAINE_JAVA_OPTS=-Xmx4g.";

  // Made beforehand, since there may not even be the memory to format a line.
  private final OutputStream standardError = new FileOutputStream(FileDescriptor.err);
  private final byte[] lastWords;

  OutOfMemoryExit(ServerSettings settings) {
    boolean isJson = settings.operations().logs().format() == LogSettings.Format.JSON;
    String line = isJson ? "{\"level\":\"ERROR\",\"message\":\"" + MESSAGE + "\"}" : MESSAGE;
    lastWords = (line + "\n").getBytes(UTF_8);
  }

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

  private void haltIfOutOfMemory(@Nullable Throwable thrown) {
    Throwable cause = thrown;
    for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++) {
      if (cause instanceof OutOfMemoryError) {
        halt();
      }
      cause = cause.getCause();
    }
  }

  /** Without an orderly shutdown, which needs memory. What was acknowledged is on disk. */
  private synchronized void halt() {
    try {
      standardError.write(lastWords);
    } catch (IOException e) {
      // The exit code says it too.
    } finally {
      Runtime.getRuntime().halt(EXIT_CODE);
    }
  }
}

package io.moraine.server.operations;

import io.moraine.core.error.Limit;
import io.moraine.server.startup.SettingSources;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The server's flags for logs, overload and shutdown. Their values are read by name. */
@Command
@SuppressWarnings("UnusedVariable")
public final class OperationsOptions {
  private static final long DEFAULT_SHUTDOWN_TIMEOUT_SECONDS = 20;
  private static final long DEFAULT_TRANSFER_SECONDS = 60;
  private static final long DEFAULT_CONNECTIONS = 4096;
  private static final long MAX_SECONDS = 86_400;
  private static final long MIN_MEMORY_BYTES = 1 << 20;

  /**
   * Writers wait on their threads. Readers must still get in when two branches' queues are full.
   */
  private static final long REQUESTS_BESIDE_WRITERS = 256;

  /** Each may take a thread. */
  private static final long MAX_REQUESTS = 10_000;

  @Option(
      names = "--log-format",
      paramLabel = "FORMAT",
      description = "text or json (default: text).")
  private @Nullable String logFormat;

  @Option(
      names = "--log-level",
      paramLabel = "LEVEL",
      description = "error, warn, info or debug (default: warn).")
  private @Nullable String logLevel;

  @Option(names = "--access-log", description = "Log a line for each request.")
  private boolean accessLog;

  @Option(
      names = "--shutdown-delay-seconds",
      paramLabel = "N",
      description = "How long to go on serving, but not ready, after a signal (default: 0).")
  private @Nullable String shutdownDelaySeconds;

  @Option(
      names = "--shutdown-timeout-seconds",
      paramLabel = "N",
      description = "How long running requests then have to finish (default: 20).")
  private @Nullable String shutdownTimeoutSeconds;

  @Option(
      names = "--max-requests",
      paramLabel = "N",
      description = "Requests in flight (default: 256 more than twice --max-branch-queue).")
  private @Nullable String maxRequests;

  @Option(
      names = "--max-request-memory-bytes",
      paramLabel = "N",
      description = "Memory for all their bodies and replies (default: a third of the heap).")
  private @Nullable String maxRequestMemoryBytes;

  @Option(
      names = "--max-transfer-seconds",
      paramLabel = "N",
      description = "The time to send a body or read a reply (default: 60).")
  private @Nullable String maxTransferSeconds;

  @Option(
      names = "--max-connections",
      paramLabel = "N",
      description = "Open connections (default: 4096).")
  private @Nullable String maxConnections;

  /** Also gives standard error the log's format, so that a refused start is reported in it. */
  public OperationsSettings resolve(SettingSources sources) {
    LogSettings logs =
        new LogSettings(
            choice(sources, "log-format", LogSettings.Format.TEXT),
            choice(sources, "log-level", LogSettings.Level.WARN),
            sources.flag("access-log"));
    if (logs.format() == LogSettings.Format.JSON) {
      JsonLines.takeOverStandardError();
    }
    long branchQueue =
        sources
            .number(Limit.BRANCH_QUEUE.setting(), 1, 1 << 30)
            .orElse((long) Limit.BRANCH_QUEUE.defaultValue());
    Capacity capacity =
        new Capacity(
            sources
                .number("max-requests", 1, MAX_REQUESTS)
                .orElse(Math.min(MAX_REQUESTS, REQUESTS_BESIDE_WRITERS + 2 * branchQueue))
                .intValue(),
            sources
                .number("max-request-memory-bytes", MIN_MEMORY_BYTES, 1L << 50)
                .orElse(Runtime.getRuntime().maxMemory() / 3),
            seconds(sources, "max-transfer-seconds", 1, DEFAULT_TRANSFER_SECONDS),
            sources.number("max-connections", 1, 1 << 30).orElse(DEFAULT_CONNECTIONS).intValue());
    return new OperationsSettings(
        logs,
        capacity,
        seconds(sources, "shutdown-delay-seconds", 0, 0),
        seconds(sources, "shutdown-timeout-seconds", 0, DEFAULT_SHUTDOWN_TIMEOUT_SECONDS));
  }

  private static Duration seconds(SettingSources sources, String name, long min, long byDefault) {
    return Duration.ofSeconds(sources.number(name, min, MAX_SECONDS).orElse(byDefault));
  }

  private static <E extends Enum<E>> E choice(SettingSources sources, String name, E byDefault) {
    String text = sources.text(name).orElse(byDefault.name());
    E[] choices = byDefault.getDeclaringClass().getEnumConstants();
    for (E choice : choices) {
      if (choice.name().equalsIgnoreCase(text)) {
        return choice;
      }
    }
    String words =
        Arrays.stream(choices)
            .map(choice -> choice.name().toLowerCase(Locale.ROOT))
            .collect(Collectors.joining(", "));
    throw sources.wrong(
        "%s must be one of %s, not '%s'".formatted(sources.origin(name), words, text));
  }
}

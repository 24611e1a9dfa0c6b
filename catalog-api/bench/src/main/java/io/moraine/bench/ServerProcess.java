package io.moraine.bench;

import static java.util.Objects.requireNonNullElse;

import io.moraine.testkit.ChildProcess;
import io.moraine.testkit.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A server on loopback that a benchmark starts, restarts and looks at from outside. */
public final class ServerProcess implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(10);
  private static final Pattern RESIDENT = Pattern.compile("VmRSS:\\s*(\\d+) kB");

  /** For a server that is started with {@code --auth token}. */
  private static final String ADMIN_TOKEN = UUID.randomUUID().toString();

  private final List<String> command;
  private final String javaOptions;
  private final Http http;
  private ChildProcess process;

  /** Returns when the server answers. The function makes its command line for a port. */
  public ServerProcess(IntFunction<List<String>> commandFor) {
    this(commandFor, "");
  }

  private ServerProcess(IntFunction<List<String>> commandFor, String javaOptions) {
    this.javaOptions =
        requireNonNullElse(System.getenv("MORAINE_JAVA_OPTS"), "") + " " + javaOptions;
    int port = freePort();
    command = commandFor.apply(port);
    http =
        new Http(
            URI.create("http://127.0.0.1:" + port), command.contains("token") ? ADMIN_TOKEN : null);
    process = launch(command, this.javaOptions, http);
  }

  /** Moraine as its launcher starts it. */
  public static ServerProcess moraine(Path launcher, Path data, List<String> flags) {
    return moraine(launcher, data, flags, "");
  }

  public static ServerProcess moraine(
      Path launcher, Path data, List<String> flags, String javaOptions) {
    return new ServerProcess(
        port ->
            Stream.concat(
                    Stream.of(
                        launcher.toString(),
                        "serve",
                        "--data",
                        data.toString(),
                        "--port",
                        String.valueOf(port)),
                    flags.stream())
                .toList(),
        javaOptions);
  }

  public Http http() {
    return http;
  }

  public long pid() {
    return process.pid();
  }

  public void stop() {
    process.terminate();
  }

  /** Starts a server that was stopped, and returns the seconds until its first answer. */
  public double start() {
    long start = System.nanoTime();
    process = launch(command, this.javaOptions, http);
    return (System.nanoTime() - start) / 1e9;
  }

  /** The median of three starts. */
  public double restartSeconds() {
    double[] seconds = new double[3];
    for (int i = 0; i < seconds.length; i++) {
      stop();
      seconds[i] = start();
    }
    Arrays.sort(seconds);
    return seconds[1];
  }

  /** Returns after a second in which the server used less than a tenth of a core. */
  public void awaitIdle() {
    Duration before;
    do {
      before = cpuTime();
      LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
    } while (cpuTime().minus(before).toMillis() >= 100);
  }

  public Duration cpuTime() {
    return ProcessHandle.of(pid())
        .flatMap(handle -> handle.info().totalCpuDuration())
        .orElseThrow();
  }

  /** As Linux reports it; not a number elsewhere. */
  public double residentMebibytes() {
    try {
      Matcher resident = RESIDENT.matcher(Files.readString(Path.of("/proc/" + pid() + "/status")));
      return resident.find() ? Long.parseLong(resident.group(1)) / 1024.0 : Double.NaN;
    } catch (IOException e) {
      return Double.NaN;
    }
  }

  @Override
  public void close() {
    process.kill();
  }

  private static ChildProcess launch(List<String> command, String javaOptions, Http http) {
    ChildProcess process =
        ChildProcess.start(
            command, Map.of("MORAINE_JAVA_OPTS", javaOptions, "MORAINE_ADMIN_TOKEN", ADMIN_TOKEN));
    while (!answers(http)) {
      if (!process.isAlive()) {
        throw new IllegalStateException("The server ended:\n" + process.output());
      }
      LockSupport.parkNanos(POLL.toNanos());
    }
    return process;
  }

  private static boolean answers(Http http) {
    try {
      return http.send("GET", "/iceberg/v1/config", null) > 0;
    } catch (UncheckedIOException | Http.Refused notYet) {
      return false;
    }
  }

  private static int freePort() {
    try {
      return Ports.free();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

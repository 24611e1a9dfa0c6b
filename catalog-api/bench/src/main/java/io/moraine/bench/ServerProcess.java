package io.moraine.bench;

import io.moraine.testkit.ChildProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A server on loopback that a benchmark starts, restarts and looks at from outside. */
public final class ServerProcess implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(10);
  private static final Pattern RESIDENT = Pattern.compile("VmRSS:\\s*(\\d+) kB");

  private final List<String> command;
  private final Http http;
  private ChildProcess process;

  /** Returns when the server answers. The function makes its command line for a port. */
  public ServerProcess(IntFunction<List<String>> commandFor) {
    int port = freePort();
    command = commandFor.apply(port);
    http = new Http(URI.create("http://127.0.0.1:" + port));
    process = launch(command, http);
  }

  /** Moraine as its launcher starts it. */
  public static ServerProcess moraine(Path launcher, Path data, List<String> flags) {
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
                .toList());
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
    process = launch(command, http);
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

  private static ChildProcess launch(List<String> command, Http http) {
    Map<String, String> environment = new HashMap<>();
    Optional.ofNullable(System.getenv("MORAINE_JAVA_OPTS"))
        .ifPresent(options -> environment.put("MORAINE_JAVA_OPTS", options));
    ChildProcess process = ChildProcess.start(command, environment);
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
    try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return probe.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

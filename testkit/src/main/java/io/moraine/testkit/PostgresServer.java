package io.moraine.testkit;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A real PostgreSQL on a free port of loopback, which asks for a password.
 *
 * <pre>{@code
 * String url = PostgresServer.shared().newDatabase();
 * MoraineServer.builder(data).flags("--database", url, "--warehouse", folder).start();
 * }</pre>
 */
public final class PostgresServer implements AutoCloseable {
  public static final String USER = "moraine";
  public static final String PASSWORD = "secret-" + UUID.randomUUID();

  private static final String NOBODY = "65534";
  private static @Nullable PostgresServer shared;

  private final Path programs;
  private final Path folder;
  private final List<String> asOwner;
  private final int port;
  private final AtomicInteger databases = new AtomicInteger();
  private volatile @Nullable ChildProcess process;

  private PostgresServer() throws IOException {
    programs = requireNonNull(Programs.require("postgres").toRealPath().getParent());
    port = Ports.free();
    folder = Files.createTempDirectory("moraine-postgres");
    boolean isRoot = Files.getAttribute(folder, "unix:uid").equals(0);
    asOwner = isRoot ? asNobody() : List.of();
    Path password = Files.writeString(folder.resolve("password"), PASSWORD);
    if (isRoot) {
      Files.setAttribute(folder, "unix:uid", Integer.valueOf(NOBODY));
      Files.setAttribute(password, "unix:uid", Integer.valueOf(NOBODY));
    }
    run(
        command(
            "initdb",
            "--no-sync",
            "--locale=C",
            "--encoding=UTF8",
            "--auth=scram-sha-256",
            "--username=" + USER,
            "--pwfile=" + password,
            "--pgdata=" + data()));
  }

  /** A server of its own, for a test that stops it. */
  public static PostgresServer start() {
    try {
      PostgresServer server = new PostgresServer();
      server.restart();
      return server;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** One server for all tests of this JVM, which must not stop or close it. */
  public static synchronized PostgresServer shared() {
    if (shared == null) {
      shared = start();
      Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
    }
    return shared;
  }

  /** PostgreSQL refuses to run as root. */
  private List<String> asNobody() {
    List<String> prefix =
        new ArrayList<>(
            List.of(
                Programs.require("setpriv").toString(),
                "--reuid=" + NOBODY,
                "--regid=" + NOBODY,
                "--clear-groups"));
    List<String> probe = new ArrayList<>(prefix);
    probe.addAll(List.of("test", "-x", programs.resolve("postgres").toString()));
    if (ChildProcess.run(probe, Map.of()).code() != 0) {
      // The checkout is below root's home. A copy would not do, as the programs name their time
      // zones by full path. So they keep the right to read, and no other.
      prefix.addAll(
          List.of(
              "--securebits=+no_setuid_fixup",
              "--inh-caps=+dac_read_search",
              "--ambient-caps=+dac_read_search"));
    }
    return prefix;
  }

  public int port() {
    return port;
  }

  /** Makes an empty database, and returns its JDBC URL with user and password. */
  public String newDatabase() {
    String name = "test" + databases.incrementAndGet();
    psql("postgres", "create database " + name);
    return "jdbc:postgresql://127.0.0.1:%d/%s?user=%s&password=%s"
        .formatted(port, name, USER, PASSWORD);
  }

  /**
   * Runs SQL in the database of a URL, and returns the rows with {@code |} between their values.
   */
  public List<String> sql(String url, String text) {
    return psql(url.replaceFirst(".*/(\\w+)\\?.*", "$1"), text);
  }

  private List<String> psql(String database, String text) {
    return run(List.of(
            programs.resolve("psql").toString(),
            "-XAtq",
            "--host=127.0.0.1",
            "--port=" + port,
            "--username=" + USER,
            "--dbname=" + database,
            "--command=" + text))
        .lines()
        .toList();
  }

  /** {@code kill -9} for all its processes. The next start recovers from the log. */
  public void crash() {
    ChildProcess running = process;
    if (running != null && running.isAlive()) {
      // Stopped, it starts no new child while the others are killed.
      run(List.of("sh", "-c", "kill -STOP \"$0\"", Long.toString(running.pid())));
      running.kill();
    }
  }

  /** An orderly shutdown, which ends all sessions. */
  public void stop() {
    run(command("pg_ctl", "stop", "--no-wait", "--mode=fast", "--pgdata=" + data()));
    requireNonNull(process).awaitExit();
  }

  /**
   * Starts on the same port and data, and returns when it is ready. One that still runs crashes.
   */
  public void restart() {
    crash();
    List<String> command =
        command("postgres", "-D", data().toString(), "-p", Integer.toString(port));
    Stream.of(
            "listen_addresses=127.0.0.1",
            "unix_socket_directories=",
            "shared_buffers=32MB",
            // Killed processes would leave the other kinds behind.
            "dynamic_shared_memory_type=mmap")
        .forEach(setting -> command.addAll(List.of("-c", setting)));
    int maxTries = 50;
    for (int tries = 1; ; tries++) {
      ChildProcess started = ChildProcess.start(command, Map.of());
      process = started;
      if (started.livesUntil("PostgreSQL", () -> started.output().contains("is ready to accept"))) {
        return;
      }
      // Killed children take a moment to let go of their shared memory.
      if (tries == maxTries || !started.awaitExit().err().contains("is still in use")) {
        throw new IllegalStateException("PostgreSQL did not start:\n" + started.output());
      }
    }
  }

  /** Starts again as a hot standby, which has no primary. */
  public void restartAsStandby() {
    stop();
    try {
      Files.createFile(data().resolve("standby.signal"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    restart();
  }

  @Override
  public void close() {
    ChildProcess running = process;
    if (running != null && running.isAlive()) {
      // Unlike a kill, this frees the shared memory.
      ChildProcess.run(
          List.of("sh", "-c", "kill -QUIT \"$0\"", Long.toString(running.pid())), Map.of());
      running.awaitExit();
    }
    run(List.of("rm", "-rf", folder.toString()));
  }

  private Path data() {
    return folder.resolve("data");
  }

  private List<String> command(String program, String... arguments) {
    List<String> command = new ArrayList<>(asOwner);
    command.add(programs.resolve(program).toString());
    command.addAll(List.of(arguments));
    return command;
  }

  private static String run(List<String> command) {
    Exit exit = ChildProcess.run(command, Map.of("PGPASSWORD", PASSWORD));
    if (exit.code() != 0) {
      throw new IllegalStateException("%s failed:\n%s".formatted(command, exit.output()));
    }
    return exit.out();
  }
}

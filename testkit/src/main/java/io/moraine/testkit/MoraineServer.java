package io.moraine.testkit;

import io.moraine.client.MoraineClient;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/**
 * The packaged server, in a process of its own on a free port of loopback.
 *
 * <pre>{@code
 * try (var server = MoraineServer.builder(data).flags("--allow-client-deletes").start()) {
 *   server.client().createBranch("etl", "main");
 *   server.kill();
 *   server.restart();
 * }
 * }</pre>
 */
public final class MoraineServer implements AutoCloseable {
  private static final Pattern READY = Pattern.compile("Moraine is listening on (http\\S+)\\R");

  /** With {@code -Dtest.postgres=true}, the database that stands in for each data folder. */
  private static final Map<Path, String> DATABASES = new ConcurrentHashMap<>();

  private final Builder settings;
  private final URI url;
  private volatile ChildProcess process;

  private MoraineServer(Builder settings) {
    this.settings = settings;
    process = settings.launch(settings.port);
    url = awaitUrl(process);
  }

  /** Starts a server with default settings, and returns when it is ready. */
  public static MoraineServer start(Path data) {
    return builder(data).start();
  }

  public static Builder builder(Path data) {
    return new Builder(data);
  }

  /** Such as {@code http://127.0.0.1:40123}. A restart keeps it. */
  public URI url() {
    return url;
  }

  /** The {@code uri} setting of an Iceberg client. */
  public URI icebergUrl() {
    return url.resolve("/iceberg");
  }

  public int port() {
    return url.getPort();
  }

  public Path data() {
    return settings.data;
  }

  public MoraineClient client() {
    return MoraineClient.of(url);
  }

  public long pid() {
    return process.pid();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  /** Standard output, then standard error, since the latest start. */
  public String output() {
    return process.output();
  }

  /** {@code kill -9}. Returns when the process is gone. */
  public void kill() {
    process.kill();
  }

  /** Asks for an orderly shutdown with SIGTERM, and waits for it. */
  public Exit stop() {
    return process.terminate();
  }

  /** Starts again with the same data, port and settings. A server that still runs is killed. */
  public void restart() {
    process.kill();
    process = settings.launch(port());
    awaitUrl(process);
  }

  @Override
  public void close() {
    process.kill();
  }

  private static URI awaitUrl(ChildProcess process) {
    process.await("the server to listen", () -> READY.matcher(process.out()).find());
    return URI.create(READY.matcher(process.out()).results().findFirst().orElseThrow().group(1));
  }

  /** How to start a server. */
  public static final class Builder {
    private final Path data;
    private final List<String> prefix = new ArrayList<>();
    private final List<String> jvmOptions = PackagedProgram.SERVER.jvmOptions();
    private final List<String> flags = new ArrayList<>();
    private final Map<String, String> environment = new HashMap<>();
    private int port;

    private Builder(Path data) {
      this.data = data;
    }

    /** Adds arguments of {@code serve}, other than {@code --data} and {@code --port}. */
    public Builder flags(String... arguments) {
      flags.addAll(List.of(arguments));
      return this;
    }

    /** Puts the warehouse in a folder of an S3 server's bucket. */
    public Builder warehouse(S3Server s3, String folder) {
      s3.fileIoProperties().forEach((key, value) -> flags("--io", key + "=" + value));
      return flags("--warehouse", s3.location(folder));
    }

    /** Keeps the catalog in a PostgreSQL database, which other servers may share. */
    public Builder database(String url, Path warehouse) {
      return flags("--database", url, "--warehouse", warehouse.toString());
    }

    /** A given port in place of a free one. */
    public Builder port(int number) {
      port = number;
      return this;
    }

    public Builder environment(String name, String value) {
      environment.put(name, value);
      return this;
    }

    public Builder jvmOptions(String... options) {
      jvmOptions.addAll(List.of(options));
      return this;
    }

    /** A command that runs {@code java}, such as {@code prlimit --fsize=1000000}. */
    public Builder commandPrefix(String... command) {
      prefix.addAll(List.of(command));
      return this;
    }

    /** Returns when the server is ready; fails with its output if it ends first. */
    public MoraineServer start() {
      return new MoraineServer(this);
    }

    /** Runs a start that must be refused; fails if the server comes up. */
    public Exit startExpectingFailure() {
      try (ChildProcess process = launch(port)) {
        BooleanSupplier listens = () -> READY.matcher(process.out()).find();
        if (process.livesUntil("the server to give up", listens)) {
          throw new AssertionError("The server started:\n" + process.output());
        }
        return process.awaitExit();
      }
    }

    private ChildProcess launch(int listenPort) {
      Path jar = PackagedProgram.SERVER.jar();
      if (!Files.exists(jar)) {
        throw new IllegalStateException(jar + " is missing; `./mvnw package` builds it");
      }
      List<String> command = new ArrayList<>(prefix);
      command.add(Project.java().toString());
      command.addAll(jvmOptions);
      command.addAll(List.of("-jar", jar.toString(), "serve", "--data", data.toString()));
      command.addAll(List.of("--port", Integer.toString(listenPort)));
      command.addAll(flags);
      if (Boolean.getBoolean("test.postgres") && !flags.contains("--database")) {
        command.addAll(
            List.of(
                "--database",
                DATABASES.computeIfAbsent(data, folder -> PostgresServer.shared().newDatabase())));
        if (!flags.contains("--warehouse")) {
          command.addAll(List.of("--warehouse", data.resolve("warehouse").toString()));
        }
      }
      return ChildProcess.start(command, environment);
    }
  }
}

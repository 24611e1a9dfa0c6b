package io.moraine.server.http;

import io.moraine.testkit.MoraineServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * One server with default settings for all tests that ask for it, as a start takes seconds. It
 * supplies parameters of two types: the {@link MoraineServer}, and a {@link Rest} on a new branch
 * that holds the namespace {@code db}. No test writes to {@code main}.
 */
public final class SharedServer implements ParameterResolver {
  private static final AtomicInteger BRANCHES = new AtomicInteger();

  /** The one {@code --allow-location} root. */
  public static Path allowedFolder(MoraineServer server) {
    return server.data().resolveSibling("allowed");
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    Class<?> type = parameter.getParameter().getType();
    return type == MoraineServer.class || type == Rest.class;
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    MoraineServer server =
        context
            .getRoot()
            .getStore(ExtensionContext.Namespace.GLOBAL)
            .computeIfAbsent(Running.class, key -> Running.start(), Running.class)
            .server();
    return parameter.getParameter().getType() == Rest.class
        ? Rest.onNewBranch(server, "test/" + BRANCHES.incrementAndGet())
        : server;
  }

  private record Running(Path folder, MoraineServer server) implements AutoCloseable {
    static Running start() {
      try {
        Path folder = Files.createTempDirectory("moraine-shared");
        Path allowed = Files.createDirectory(folder.resolve("allowed"));
        return new Running(
            folder,
            MoraineServer.builder(folder.resolve("data"))
                .flags("--allow-location", allowed.toString())
                .start());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void close() throws IOException {
      server.close();
      try (Stream<Path> paths = Files.walk(folder)) {
        for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      }
    }
  }
}

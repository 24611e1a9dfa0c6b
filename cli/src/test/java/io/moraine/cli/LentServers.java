package io.moraine.cli;

import io.moraine.client.MoraineClient;
import io.moraine.client.api.PolicyRequest;
import io.moraine.client.api.Ref;
import io.moraine.client.api.ResetRequest;
import io.moraine.testkit.MoraineServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives a server with default settings to a {@code @BeforeAll} or {@code @BeforeEach} method, whose
 * class or test has it to itself. A start takes seconds of CPU, so the server then goes on to the
 * next.
 *
 * <p>Each borrower finds an empty policy, and only {@code main}, at the first commit. Reflogs,
 * jobs, check runs, webhooks and files stay: a class that lists all of those starts its own server.
 */
final class LentServers implements ParameterResolver {
  private static final Namespace STORE = Namespace.create(LentServers.class);

  /** Further borrowers wait, as they would for a core. */
  private static final int MAX_SERVERS = 2;

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == MoraineServer.class;
  }

  /** JUnit closes the loan after its borrower, and the pool after all classes. */
  @Override
  public MoraineServer resolveParameter(ParameterContext parameter, ExtensionContext context) {
    Pool pool =
        context
            .getRoot()
            .getStore(STORE)
            .computeIfAbsent(Pool.class, key -> new Pool(), Pool.class);
    Loan loan = pool.lend();
    context.getStore(STORE).put(Loan.class, loan);
    return loan.server();
  }

  /** Deletes every other ref, and moves {@code main} to a commit. */
  static void reset(MoraineServer server, String commit) {
    MoraineClient client = server.client();
    client.reset(ResetRequest.of("main", commit));
    for (Ref ref : MoraineClient.<Ref>all(client::refs).toList()) {
      if (!ref.name().equals("main")) {
        client.deleteRef(ref.type(), ref.name());
      }
    }
  }

  private record Loan(Pool pool, MoraineServer server, String firstCommit)
      implements AutoCloseable {
    /** A server that cannot be reset is not lent again. */
    @Override
    public void close() {
      try {
        server.client().policies().apply(PolicyRequest.of("branches: {}"));
        reset(server, firstCommit);
        pool.idle.add(server);
      } finally {
        pool.loans.release();
      }
    }
  }

  private static final class Pool implements AutoCloseable {
    private final Semaphore loans = new Semaphore(MAX_SERVERS);
    private final Queue<MoraineServer> idle = new ConcurrentLinkedQueue<>();
    private final Queue<MoraineServer> started = new ConcurrentLinkedQueue<>();

    Loan lend() {
      loans.acquireUninterruptibly();
      try {
        MoraineServer server = Optional.ofNullable(idle.poll()).orElseGet(this::start);
        return new Loan(this, server, server.client().commit("main").id());
      } catch (RuntimeException | Error e) {
        loans.release();
        throw e;
      }
    }

    private MoraineServer start() {
      try {
        MoraineServer server = MoraineServer.start(Files.createTempDirectory("moraine-lent"));
        started.add(server);
        return server;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void close() throws IOException {
      for (MoraineServer server : started) {
        server.close();
        try (Stream<Path> paths = Files.walk(server.data())) {
          for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
            Files.delete(path);
          }
        }
      }
    }
  }
}

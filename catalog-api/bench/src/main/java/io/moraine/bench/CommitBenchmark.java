package io.moraine.bench;

import io.moraine.client.MoraineClient;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;

/**
 * Times small commits, each writer on a table of its own. It takes the URLs of one or more servers
 * of one catalog, with commas between them, and spreads the writers over those.
 */
public final class CommitBenchmark {
  private static final Duration WARM_UP = Duration.ofSeconds(20);
  private static final Duration ROUND = Duration.ofSeconds(5);
  private static final int MAX_WRITERS = 16;

  private final List<URI> servers;
  private final String branch = "bench-" + UUID.randomUUID().toString().substring(0, 8);
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private CommitBenchmark(List<URI> servers) throws IOException {
    this.servers = servers;
    MoraineClient client = MoraineClient.of(servers.get(0));
    client.createBranch(branch, client.info().defaultBranch());
    Schema schema = new Schema(Types.NestedField.required(1, "id", Types.LongType.get()));
    try (RESTCatalog catalog = Catalogs.connect(servers.get(0), branch)) {
      catalog.createNamespace(Namespace.of(branch));
      for (int writer = 0; writer < MAX_WRITERS; writer++) {
        catalog.createTable(TableIdentifier.of(branch, "t" + writer), schema);
      }
    }
  }

  public static void main(String[] args) throws Exception {
    CommitBenchmark benchmark =
        new CommitBenchmark(Stream.of(args[0].split(",")).map(URI::create).toList());
    benchmark.run(MAX_WRITERS, WARM_UP);
    for (int writers : List.of(1, MAX_WRITERS)) {
      Timings timings = benchmark.run(writers, ROUND);
      System.out.printf(
          Locale.ROOT,
          "%d writing: %d commits a second, median %.1f ms%n",
          writers,
          timings.count() / ROUND.toSeconds(),
          timings.medianMillis());
    }
  }

  private Timings run(int writers, Duration time) throws InterruptedException, ExecutionException {
    Timings timings = new Timings();
    long end = System.nanoTime() + time.toNanos();
    List<Callable<Void>> tasks = new ArrayList<>();
    for (int i = 0; i < writers; i++) {
      int writer = i;
      tasks.add(
          () -> {
            while (end - System.nanoTime() > 0) {
              timings.time(() -> commit(writer));
            }
            return null;
          });
    }
    ExecutorService threads = Executors.newFixedThreadPool(writers);
    try {
      for (Future<Void> task : threads.invokeAll(tasks)) {
        task.get();
      }
    } finally {
      threads.shutdown();
    }
    return timings;
  }

  private HttpResponse<String> commit(int writer) {
    String path = "/iceberg/v1/%s/namespaces/%s/tables/t%d".formatted(branch, branch, writer);
    String body =
        "{\"updates\": [{\"action\": \"set-properties\", \"updates\": {\"at\": \"%d\"}}]}"
            .formatted(System.nanoTime());
    HttpRequest request =
        HttpRequest.newBuilder(servers.get(writer % servers.size()).resolve(path))
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(body))
            .build();
    HttpResponse<String> reply =
        http.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
    if (reply.statusCode() != 200) {
      throw new IllegalStateException("A commit failed: " + reply.body());
    }
    return reply;
  }
}

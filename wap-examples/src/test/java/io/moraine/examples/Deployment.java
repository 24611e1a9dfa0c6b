package io.moraine.examples;

import io.moraine.client.api.RowPreviewRequest;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.Project;
import io.moraine.testkit.S3Server;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;

/** A packaged server and its storage. Its files stay in {@code target/} for a look afterwards. */
record Deployment(MoraineServer server, Optional<S3Server> s3) implements AutoCloseable {
  static Deployment start(Storage storage) {
    Path folder = Project.root().resolve("wap-examples/target/lakes/" + UUID.randomUUID());
    MoraineServer.Builder server = MoraineServer.builder(folder.resolve("moraine"));
    return switch (storage) {
      case DISK -> new Deployment(server.start(), Optional.empty());
      case S3 -> {
        S3Server s3 = S3Server.start(folder.resolve("s3"));
        try {
          yield new Deployment(server.warehouse(s3, "warehouse").start(), Optional.of(s3));
        } catch (RuntimeException e) {
          s3.close();
          throw e;
        }
      }
    };
  }

  /** All that a client is told about storage; the endpoint and region come from the catalog. */
  Map<String, String> credentials() {
    return s3.map(S3Server::credentials).orElse(Map.of());
  }

  /** A small table's rows as the server reads them, each as its values joined by spaces. */
  List<String> rows(String revision, String table) {
    return server.client().rows(RowPreviewRequest.of(revision, table), 100).rows().stream()
        .map(row -> row.stream().map(String::valueOf).collect(Collectors.joining(" ")))
        .toList();
  }

  @Override
  public void close() {
    server.close();
    s3.ifPresent(S3Server::close);
  }
}

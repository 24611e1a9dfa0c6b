package io.moraine.examples;

import io.moraine.client.MoraineClient;
import io.moraine.client.MoraineException;
import io.moraine.client.api.Conflict;
import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.MergeResult;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.S3Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.rest.RESTCatalog;

/**
 * One test's part of a shared server: a namespace of its own that exists on main, and engines that
 * use that namespace at any revision.
 */
final class Lake implements AutoCloseable {
  private static final AtomicInteger COUNT = new AtomicInteger();

  private final Deployment deployment;
  private final MoraineClient client;
  private final String namespace = "shop" + COUNT.incrementAndGet();
  private final List<Spark> sessions = new ArrayList<>();

  Lake(Deployment deployment) {
    this.deployment = deployment;
    client = deployment.server().client();
    try (RESTCatalog catalog = iceberg("main")) {
      catalog.createNamespace(Namespace.of(namespace));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  MoraineServer server() {
    return deployment.server();
  }

  Optional<S3Server> s3() {
    return deployment.s3();
  }

  MoraineClient client() {
    return client;
  }

  String namespace() {
    return namespace;
  }

  /** Branches from main. The name that is returned has a slash, and is this test's alone. */
  String branch(String name) {
    return branch(name, "main");
  }

  String branch(String name, String from) {
    return client.createBranch(namespace + "/" + name, from).name();
  }

  /** Branches from main under a new name, and runs statements there in Spark. */
  String job(String... statements) {
    String branch = branch("job" + COUNT.incrementAndGet());
    spark(branch).sql(statements);
    return branch;
  }

  /** A new branch that stands where a revision does. */
  String copy(String revision) {
    return branch("copy" + COUNT.incrementAndGet(), revision);
  }

  /** Merges into a copy of the target, which it returns, so that both can be merged again. */
  String merged(String source, String target) {
    String copy = copy(target);
    client.merge(MergeRequest.of(source, copy));
    return copy;
  }

  /** The rules by which a dry run of the merge is refused; none if it would land. */
  List<String> conflicts(MergeRequest request) {
    try {
      client.merge(request.asDryRun());
      return List.of();
    } catch (MoraineException e) {
      if (e.conflicts().isEmpty()) {
        throw e;
      }
      return e.conflicts().stream().map(Conflict::rule).toList();
    }
  }

  List<String> conflicts(String source, String target) {
    return conflicts(MergeRequest.of(source, target));
  }

  String head(String revision) {
    return client.commit(revision).id();
  }

  MergeResult publish(String branch) {
    return client.merge(MergeRequest.of(branch, "main"));
  }

  Spark spark(String revision) {
    Spark session = new Spark(catalogProperties(revision), namespace);
    sessions.add(session);
    return session;
  }

  PyIceberg pyIceberg() {
    return new PyIceberg(server().url(), namespace, credentials());
  }

  /** Iceberg's Java client, which the caller closes. */
  RESTCatalog iceberg(String revision) {
    RESTCatalog catalog = new RESTCatalog();
    catalog.setConf(new Configuration(false));
    catalog.initialize("lake", catalogProperties(revision));
    return catalog;
  }

  Map<String, String> credentials() {
    return deployment.credentials();
  }

  Map<String, String> catalogProperties(String revision) {
    Map<String, String> properties = new HashMap<>(credentials());
    properties.put("uri", server().icebergUrl().toString());
    properties.put("warehouse", revision);
    return properties;
  }

  @Override
  public void close() throws IOException {
    for (Spark session : sessions) {
      session.close();
    }
  }
}

package io.moraine.cli.migrate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.moraine.cli.catalogs.Catalogs;
import io.moraine.cli.command.Failure;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.projectnessie.client.NessieClientBuilder;
import org.projectnessie.client.api.NessieApiV2;
import org.projectnessie.client.config.NessieClientConfigSource;
import org.projectnessie.error.NessieNotFoundException;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.Detached;
import org.projectnessie.model.LogResponse;
import org.projectnessie.model.NessieConfiguration;
import org.projectnessie.model.Reference;

/**
 * A Nessie server, read through its own client. Each read names a commit, so that all fit together.
 */
final class NessieSource implements AutoCloseable {
  private static final int KEYS_AT_ONCE = 200;

  private final String url;
  private final NessieApiV2 api;
  private final NessieConfiguration config;

  /** What two commits hold under one key; null for nothing. */
  record Difference(ContentKey key, @Nullable Content from, @Nullable Content to) {}

  private interface Read<T> {
    T get() throws NessieNotFoundException;
  }

  /**
   * Connects.
   *
   * @param properties as Iceberg's {@code NessieCatalog} takes them, or with {@code nessie.} before
   */
  NessieSource(String address, Map<String, String> properties) {
    if (!address.matches("(?is)https?://.+")) {
      throw Failure.usage(
          "A Nessie server has an http or https URL", "For example: http://localhost:19120/api/v2");
    }
    Catalogs.requireNoUser(address);
    url = address.replaceFirst("(/api(/v[12])?|/iceberg)?/*$", "") + "/api/v2";
    NessieClientConfigSource settings =
        key -> properties.getOrDefault(key, properties.get(key.replaceFirst("^nessie\\.", "")));
    api =
        read(
            () ->
                NessieClientBuilder.createClientBuilder(null, null)
                    .fromConfig(settings::getValue)
                    .withUri(url)
                    .build(NessieApiV2.class));
    config = read(api::getConfig);
  }

  String label() {
    return Catalogs.label(url);
  }

  String defaultBranch() {
    return requireNonNullElse(config.getDefaultBranch(), "main");
  }

  /** The hash that stands for the empty catalog, above every first commit. */
  String root() {
    return requireNonNull(config.getNoAncestorHash());
  }

  List<Reference> references() {
    return read(() -> api.getAllReferences().stream().toList());
  }

  /**
   * The parents of every commit that the heads reach.
   *
   * @param isEnd commits that count as having none
   */
  Map<String, List<String>> history(
      Collection<String> heads, Predicate<String> isEnd, IntConsumer onCount) {
    Map<String, List<String>> parents = new HashMap<>();
    Deque<String> waiting = new ArrayDeque<>(heads);
    while (!waiting.isEmpty()) {
      Iterator<LogResponse.LogEntry> log = null;
      // A log follows first parents only.
      for (String id = waiting.pop(); !parents.containsKey(id); ) {
        if (id.equals(root()) || isEnd.test(id)) {
          parents.put(id, List.of());
          break;
        }
        String start = id;
        Iterator<LogResponse.LogEntry> open =
            log == null ? read(() -> api.getCommitLog().hashOnRef(start).stream().iterator()) : log;
        List<String> own =
            read(
                () ->
                    open.hasNext()
                        ? open.next().getCommitMeta().getParentCommitHashes()
                        : List.of());
        log = open;
        // Nessie's history can be cut, which leaves a commit without parents.
        List<String> linked = own.isEmpty() ? List.of(root()) : own.stream().distinct().toList();
        parents.put(id, linked);
        waiting.addAll(linked.subList(1, linked.size()));
        onCount.accept(parents.size());
        id = linked.get(0);
      }
    }
    return parents;
  }

  CommitMeta commit(String id) {
    return read(
        () ->
            api.getCommitLog()
                .hashOnRef(id)
                .maxRecords(1)
                .get()
                .getLogEntries()
                .get(0)
                .getCommitMeta());
  }

  List<Difference> diff(String from, String to) {
    if (from.equals(root())) {
      return read(
          () ->
              api.getEntries().hashOnRef(to).withContent(true).stream()
                  .map(entry -> new Difference(entry.getName(), null, entry.getContent()))
                  .toList());
    }
    return read(
        () ->
            api.getDiff().fromRef(Detached.of(from)).toRef(Detached.of(to)).stream()
                .map(entry -> new Difference(entry.getKey(), entry.getFrom(), entry.getTo()))
                .toList());
  }

  /** What a commit has under some keys. */
  Map<ContentKey, Content> contents(String commit, List<ContentKey> keys) {
    Map<ContentKey, Content> contents = new HashMap<>();
    for (int from = 0; from < keys.size(); from += KEYS_AT_ONCE) {
      List<ContentKey> some = keys.subList(from, Math.min(keys.size(), from + KEYS_AT_ONCE));
      contents.putAll(read(() -> api.getContent().hashOnRef(commit).keys(some).get()));
    }
    return contents;
  }

  private <T> T read(Read<T> request) {
    try {
      return request.get();
    } catch (NessieNotFoundException | RuntimeException e) {
      throw Catalogs.unreachable(url, e);
    }
  }

  @Override
  public void close() {
    api.close();
  }
}

package io.moraine.server.nessie;

import io.moraine.core.error.CatalogException;
import io.moraine.core.keyed.KeyedCommits;
import io.moraine.core.write.Caller;
import io.moraine.core.write.WriteContext;
import io.moraine.server.http.Callers;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.Commit;
import io.vertx.ext.web.RoutingContext;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A commit as Nessie describes it. What a client says of one is stored in properties with names of
 * their own, since the catalog acts on some of the others.
 */
record CommitMeta(
    String hash,
    String committer,
    List<String> authors,
    List<String> allSignedOffBy,
    String message,
    Instant commitTime,
    Instant authorTime,
    Map<String, List<String>> allProperties,
    List<String> parentCommitHashes) {
  private static final String PROPERTY_PREFIX = "nessie.";
  private static final String AUTHORS = "nessie-authors";
  private static final String SIGNED_OFF_BY = "nessie-signed-off-by";
  private static final String AUTHOR_TIME = "nessie-author-time";
  private static final int MAX_NAME_CHARS = 200;

  static CommitMeta of(Commit commit) {
    Map<String, String> stored = new TreeMap<>(commit.info().properties());
    stored.remove(KeyedCommits.REQUEST_PROPERTY);
    Instant time = Instant.ofEpochMilli(commit.timeMillis());
    List<String> authors = lines(stored.remove(AUTHORS));
    List<String> signers = lines(stored.remove(SIGNED_OFF_BY));
    String authorTime = stored.remove(AUTHOR_TIME);
    Map<String, List<String>> properties = new TreeMap<>();
    stored.forEach(
        (key, value) -> {
          if (key.startsWith(PROPERTY_PREFIX)) {
            properties.putIfAbsent(key.substring(PROPERTY_PREFIX.length()), List.of(value));
          } else {
            properties.put(key, List.of(value));
          }
        });
    return new CommitMeta(
        commit.id().toString(),
        commit.info().author(),
        authors.isEmpty() ? List.of(commit.info().author()) : authors,
        signers,
        commit.info().message(),
        time,
        authorTime == null ? time : Instant.parse(authorTime),
        properties,
        commit.parents().stream().map(Hash::toString).toList());
  }

  /** Without authentication, the first author stands in for a caller who gave no name. */
  static WriteContext context(
      RoutingContext http, String branch, Fields meta, Optional<String> otherMessage) {
    Caller caller = Callers.of(http);
    List<String> authors = names(meta, "authors", "author");
    if (caller.author() == null && !authors.isEmpty()) {
      caller = new Caller(authors.get(0), caller.client(), caller.override(), caller.access());
    }
    Optional<String> message =
        Stream.concat(meta.optionalText("message").stream(), otherMessage.stream())
            .filter(text -> !text.isBlank())
            .findFirst();
    return new WriteContext(branch, caller, message.orElse(null), null, false);
  }

  /** The rest of what a client says of its commit, as it is stored. */
  static Map<String, String> properties(Fields meta, Caller caller) {
    meta.only(
        "message",
        "author",
        "authors",
        "signedOffBy",
        "allSignedOffBy",
        "authorTime",
        "properties",
        "allProperties");
    Map<String, String> stored = new HashMap<>();
    Fields single = meta.child("properties");
    single.names().forEach(key -> stored.put(PROPERTY_PREFIX + key, single.text(key)));
    Fields lists = meta.child("allProperties");
    for (String key : lists.names()) {
      if (lists.texts(key).size() != 1) {
        throw CatalogException.invalid(
            "The commit property '%s' must have one value".formatted(key));
      }
      stored.put(PROPERTY_PREFIX + key, lists.texts(key).get(0));
    }
    List<String> authors = names(meta, "authors", "author");
    if (!authors.isEmpty() && !authors.equals(List.of(caller.name()))) {
      stored.put(AUTHORS, String.join("\n", authors));
    }
    List<String> signers = names(meta, "allSignedOffBy", "signedOffBy");
    if (!signers.isEmpty()) {
      stored.put(SIGNED_OFF_BY, String.join("\n", signers));
    }
    meta.optionalText("authorTime").ifPresent(time -> stored.put(AUTHOR_TIME, checkedTime(time)));
    return stored;
  }

  private static String checkedTime(String text) {
    try {
      return Instant.parse(text).toString();
    } catch (DateTimeException e) {
      throw CatalogException.invalid("'%s' is not an ISO 8601 time".formatted(text));
    }
  }

  private static List<String> names(Fields meta, String all, String one) {
    List<String> names = meta.has(all) ? meta.texts(all) : meta.optionalText(one).stream().toList();
    if (names.stream()
        .anyMatch(
            name ->
                name.length() > MAX_NAME_CHARS || name.chars().anyMatch(Character::isISOControl))) {
      throw CatalogException.invalid(
          "An author is one line of at most %d characters".formatted(MAX_NAME_CHARS));
    }
    return names.stream().filter(name -> !name.isBlank()).toList();
  }

  private static List<String> lines(@Nullable String text) {
    return text == null ? List.of() : text.lines().toList();
  }
}

package io.moraine.server.nessie;

import io.moraine.core.entry.Entry;
import io.moraine.core.entry.Name;
import io.moraine.core.keyed.KeyedReads;
import java.util.HashMap;
import java.util.Map;

/** What filters see of keys and commits, under the names that Nessie gives it. */
final class FilterValues {
  private FilterValues() {}

  static Map<String, Object> ofKey(Name key) {
    return new HashMap<>(
        Map.of(
            "key", String.join(".", key.parts()),
            "keyElements", key.parts(),
            "encodedKey", ContentKeys.encode(key),
            "name", key.last(),
            "namespace", ContentKeys.encode(key.parent()),
            "namespaceElements", key.parent().parts()));
  }

  static Map<String, Object> ofEntry(Entry entry) {
    Map<String, Object> values = ofKey(entry.name());
    values.put("contentType", Contents.typeOf(entry.kind()));
    return values;
  }

  static Map<String, Object> ofOperation(KeyedReads.Change change) {
    Map<String, Object> values = ofKey(change.key());
    Entry after = change.to();
    values.put("type", after == null ? "DELETE" : "PUT");
    if (after != null) {
      values.put(
          "content", Map.of("type", Contents.typeOf(after.kind()), "id", after.id().toString()));
    }
    return values;
  }

  static Map<String, Object> ofCommit(CommitMeta commit) {
    Map<String, String> properties = new HashMap<>();
    commit.allProperties().forEach((key, values) -> properties.put(key, values.get(0)));
    return Map.ofEntries(
        Map.entry("hash", commit.hash()),
        Map.entry("committer", commit.committer()),
        Map.entry("author", commit.authors().get(0)),
        Map.entry("authors", commit.authors()),
        Map.entry("signedOffBy", commit.allSignedOffBy().stream().findFirst().orElse("")),
        Map.entry("allSignedOffBy", commit.allSignedOffBy()),
        Map.entry("message", commit.message()),
        Map.entry("commitTime", commit.commitTime()),
        Map.entry("authorTime", commit.authorTime()),
        Map.entry("properties", properties),
        Map.entry("allProperties", commit.allProperties()),
        Map.entry("parentCommitHashes", commit.parentCommitHashes()));
  }
}

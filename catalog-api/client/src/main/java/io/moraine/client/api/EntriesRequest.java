package io.moraine.client.api;

import org.jspecify.annotations.Nullable;

/**
 * Which namespaces, tables and views of a revision to list.
 *
 * @param namespace only what is inside it
 * @param depth 1 for direct children alone; null for any depth
 * @param search only dotted names that contain this, ignoring case
 */
public record EntriesRequest(
    String revision, @Nullable String namespace, @Nullable Integer depth, @Nullable String search) {
  public static EntriesRequest of(String revision) {
    return new EntriesRequest(revision, null, null, null);
  }

  public EntriesRequest withNamespace(String name) {
    return new EntriesRequest(revision, name, depth, search);
  }

  public EntriesRequest childrenOnly() {
    return new EntriesRequest(revision, namespace, 1, search);
  }

  public EntriesRequest withSearch(String text) {
    return new EntriesRequest(revision, namespace, depth, text);
  }
}

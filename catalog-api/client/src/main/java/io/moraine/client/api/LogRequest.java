package io.moraine.client.api;

import org.jspecify.annotations.Nullable;

/**
 * Which commits of a revision to list. All conditions must hold.
 *
 * @param table only commits that changed this table or view
 * @param author only commits whose author contains this, ignoring case
 * @param exclude only commits that this revision lacks
 */
public record LogRequest(
    String revision, @Nullable String table, @Nullable String author, @Nullable String exclude) {
  public static LogRequest of(String revision) {
    return new LogRequest(revision, null, null, null);
  }

  public LogRequest withTable(String name) {
    return new LogRequest(revision, name, author, exclude);
  }

  public LogRequest withAuthor(String text) {
    return new LogRequest(revision, table, text, exclude);
  }

  public LogRequest withExclude(String other) {
    return new LogRequest(revision, table, author, other);
  }
}

package io.moraine.versionstore.graph;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** What a commit says about itself. */
public record CommitInfo(String author, String message, Map<String, String> properties) {
  public CommitInfo {
    properties = Collections.unmodifiableMap(new TreeMap<>(properties));
  }

  public static CommitInfo of(String author, String message) {
    return new CommitInfo(author, message, Map.of());
  }

  /** The first line of the message. */
  public String subject() {
    return message.lines().findFirst().orElse("");
  }
}

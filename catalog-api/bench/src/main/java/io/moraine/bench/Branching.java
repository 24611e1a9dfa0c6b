package io.moraine.bench;

import java.util.Map;

/** What Iceberg REST has no route for, in each catalog's own API. */
public interface Branching {
  String head(String branch);

  void create(String branch, String from, String head);

  /** Returns how many tables differ. */
  int diff(String from, String to);

  void merge(String source, String sourceHead, String target, String targetHead);

  /** The settings with which Iceberg's client writes to a branch. */
  Map<String, String> clientSettings(String branch);
}

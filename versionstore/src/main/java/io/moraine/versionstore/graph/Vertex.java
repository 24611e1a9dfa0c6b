package io.moraine.versionstore.graph;

import java.util.List;

/** A member of a history. Its generation is above each parent's, and its time is not below. */
public interface Vertex<K> {
  K id();

  List<K> parents();

  long generation();

  long timeMillis();
}

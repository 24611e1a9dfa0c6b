package io.moraine.versionstore.tree;

import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.storage.KeyValue;
import java.util.List;

/**
 * Sorted entries. In a leaf, at level 0, they are the map's own. Above, each holds the last key and
 * the hash of one child.
 */
record Node(int level, List<KeyValue> entries) {
  static final Node EMPTY = new Node(0, List.of());

  private static final int FORMAT_VERSION = 1;

  /** Far above any tree, as each level has a fraction of the nodes below it. */
  private static final int MAX_LEVEL = 1000;

  static Node decode(Bytes bytes) {
    Decoder in = Decoder.versioned(bytes, "tree node", FORMAT_VERSION);
    int level = (int) in.numberUpTo(MAX_LEVEL);
    List<KeyValue> entries = in.list(entry -> new KeyValue(entry.bytes(), entry.bytes()));
    for (int i = 0; i < entries.size(); i++) {
      if (i > 0 && entries.get(i - 1).key().compareTo(entries.get(i).key()) >= 0) {
        throw in.corrupt("holds keys that are out of order");
      } else if (level > 0 && entries.get(i).value().length() != Hash.LENGTH) {
        throw in.corrupt("holds a child that is no hash");
      }
    }
    return in.end(new Node(level, entries));
  }

  Bytes encode() {
    return Encoder.versioned(FORMAT_VERSION)
        .number(level)
        .list(entries, (out, entry) -> out.bytes(entry.key()).bytes(entry.value()))
        .toBytes();
  }

  boolean isLeaf() {
    return level == 0;
  }

  Bytes lastKey() {
    return entries.get(entries.size() - 1).key();
  }

  Hash child(int index) {
    return new Hash(entries.get(index).value());
  }

  /** The index of the first entry whose key is not below this one, or the number of entries. */
  int ceilingIndex(Bytes key) {
    int low = 0;
    for (int high = entries.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (entries.get(middle).key().compareTo(key) < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  int heapBytes() {
    int objectOverheadBytes = 96;
    return entries.stream()
        .mapToInt(entry -> entry.key().length() + entry.value().length() + objectOverheadBytes)
        .sum();
  }
}

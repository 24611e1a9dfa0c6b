package io.moraine.versionstore.tree;

import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.storage.KeyValue;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * Cuts one level's sorted entries into nodes. A cut depends only on the keys since the last cut,
 * and the rule is part of the stored format: another rule would give equal contents another root.
 */
final class Chunker {
  private static final int MIN_NODE_BYTES = 2048;
  private static final int MEAN_BYTES_PAST_MIN = 2048;
  private static final int MAX_NODE_BYTES = 16_384;

  /**
   * With these two, no key is so long that a cut is certain. Cuts would then fall by position, and
   * one insertion would shift them all.
   */
  private static final int MAX_CUT_WEIGHT_BYTES = MEAN_BYTES_PAST_MIN / 2;

  private static final int MIN_ENTRIES_TO_FORCE_A_CUT = 8;

  /** Stands in for a value's size, so that changing a value never moves a cut. */
  private static final int ASSUMED_VALUE_BYTES = 160;

  private final int level;
  private final List<Node> nodes = new ArrayList<>();
  private final List<KeyValue> open = new ArrayList<>();
  private int openBytes;

  Chunker(int level) {
    this.level = level;
  }

  void add(KeyValue entry) {
    int entryBytes = entry.key().length() + (level == 0 ? ASSUMED_VALUE_BYTES : Hash.LENGTH);
    open.add(entry);
    openBytes += entryBytes;
    // Two entries to an inner node make each level smaller than the last, however long the keys.
    boolean mayCut = openBytes >= MIN_NODE_BYTES && (level == 0 || open.size() >= 2);
    boolean isFull = openBytes >= MAX_NODE_BYTES && open.size() >= MIN_ENTRIES_TO_FORCE_A_CUT;
    int weight = Math.min(entryBytes, MAX_CUT_WEIGHT_BYTES);
    if (isFull
        || (mayCut && Long.remainderUnsigned(scatter(entry.key()), MEAN_BYTES_PAST_MIN) < weight)) {
      cut();
    }
  }

  boolean isAtCut() {
    return open.isEmpty();
  }

  List<Node> finish() {
    if (!open.isEmpty()) {
      cut();
    }
    return nodes;
  }

  private void cut() {
    nodes.add(new Node(level, List.copyOf(open)));
    open.clear();
    openBytes = 0;
  }

  /** CRC-32C through the SplitMix64 finalizer, salted so that levels cut independently. */
  private long scatter(Bytes key) {
    CRC32C checksum = new CRC32C();
    checksum.update(key.array());
    long bits = checksum.getValue() + (level + 1) * 0x9E3779B97F4A7C15L;
    bits = (bits ^ (bits >>> 30)) * 0xBF58476D1CE4E5B9L;
    bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
    return bits ^ (bits >>> 31);
  }
}

package io.moraine.versionstore.postgres;

import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Hash;
import java.util.Arrays;

/**
 * A key as three columns, since an index entry holds at most 2,704 bytes. The head and the digest
 * identify it, and the head and the tail sort it. All but rare keys are only a head.
 */
record StoredKey(Bytes head, Bytes tail) {
  private static final int HEAD_BYTES = 2000;

  static StoredKey of(Bytes key) {
    return key.length() <= HEAD_BYTES
        ? new StoredKey(key, Bytes.EMPTY)
        : new StoredKey(
            Bytes.wrap(Arrays.copyOf(key.array(), HEAD_BYTES)),
            Bytes.wrap(Arrays.copyOfRange(key.array(), HEAD_BYTES, key.length())));
  }

  Bytes digest() {
    return tail.length() == 0 ? Bytes.EMPTY : Hash.of(tail).bytes();
  }

  /** No head that starts with this one sorts after the result. */
  Bytes lastHeadBelow() {
    if (head.length() == HEAD_BYTES) {
      return head;
    }
    int end = head.length();
    while (end > 0 && head.array()[end - 1] == -1) {
      end--;
    }
    byte[] bound = Arrays.copyOf(head.array(), end == 0 ? HEAD_BYTES : end);
    if (end == 0) {
      Arrays.fill(bound, (byte) -1);
    } else {
      bound[end - 1]++;
    }
    return Bytes.wrap(bound);
  }
}

package io.moraine.format.merge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** The rows of some files as 64-bit hashes, at eight bytes a row. */
final class RowHashes {
  private static final ThreadLocal<MessageDigest> DIGEST =
      ThreadLocal.withInitial(RowHashes::newDigest);

  private final long[] sorted;

  private RowHashes(long[] sorted) {
    this.sorted = sorted;
  }

  /** Hashes the rows that a reader passes to the consumer that it is given. */
  static RowHashes of(Consumer<Consumer<StructLike>> rows) {
    LongStream.Builder hashes = LongStream.builder();
    rows.accept(row -> hashes.add(hash(row)));
    return new RowHashes(hashes.build().sorted().toArray());
  }

  boolean contains(StructLike row) {
    return Arrays.binarySearch(sorted, hash(row)) >= 0;
  }

  /** Whether this has each of the other's rows at least as often. */
  boolean containsAll(RowHashes other) {
    int index = 0;
    for (long hash : other.sorted) {
      while (index < sorted.length && sorted[index] < hash) {
        index++;
      }
      if (index == sorted.length || sorted[index++] != hash) {
        return false;
      }
    }
    return true;
  }

  private static long hash(StructLike row) {
    MessageDigest digest = DIGEST.get();
    digest.reset();
    put(row, digest);
    return ByteBuffer.wrap(digest.digest()).getLong();
  }

  private static void put(@Nullable Object value, MessageDigest digest) {
    if (value == null) {
      putSize(-1, digest);
    } else if (value instanceof StructLike struct) {
      putSize(struct.size(), digest);
      IntStream.range(0, struct.size()).forEach(i -> put(struct.get(i, Object.class), digest));
    } else if (value instanceof Collection<?> items) {
      putSize(items.size(), digest);
      items.forEach(item -> put(item, digest));
    } else if (value instanceof Map<?, ?> map) {
      put(map.keySet(), digest);
      put(map.values(), digest);
    } else {
      byte[] bytes =
          value instanceof byte[] array
              ? array
              : value instanceof ByteBuffer buffer
                  ? ByteBuffers.toByteArray(buffer)
                  : value.toString().getBytes(UTF_8);
      putSize(bytes.length, digest);
      digest.update(bytes);
    }
  }

  private static void putSize(int size, MessageDigest digest) {
    digest.update(ByteBuffer.allocate(Integer.BYTES).putInt(size).array());
  }

  private static MessageDigest newDigest() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JDK has SHA-256", e);
    }
  }
}

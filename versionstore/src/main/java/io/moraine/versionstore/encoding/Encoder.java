package io.moraine.versionstore.encoding;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Writes a record that {@link Decoder} reads. Equal values always give equal bytes. */
public final class Encoder {
  private byte[] buffer = new byte[256];
  private int size;

  /** Starts a record with the version of its format. */
  public static Encoder versioned(int formatVersion) {
    return new Encoder().number(formatVersion);
  }

  /** Seven bits to a byte, the lowest first. */
  public Encoder number(long value) {
    reserve(10);
    long rest = value;
    while ((rest & ~0x7FL) != 0) {
      buffer[size++] = (byte) (rest | 0x80);
      rest >>>= 7;
    }
    buffer[size++] = (byte) rest;
    return this;
  }

  /** Eight bytes, the highest first, so that byte order is unsigned numeric order. */
  public Encoder fixed(long value) {
    reserve(Long.BYTES);
    ByteBuffer.wrap(buffer).putLong(size, value);
    size += Long.BYTES;
    return this;
  }

  /** The bytes without their length. */
  public Encoder raw(Bytes value) {
    reserve(value.length());
    System.arraycopy(value.array(), 0, buffer, size, value.length());
    size += value.length();
    return this;
  }

  public Encoder bytes(Bytes value) {
    return number(value.length()).raw(value);
  }

  public Encoder text(String value) {
    return bytes(Bytes.utf8(value));
  }

  public Encoder hash(Hash value) {
    return raw(value.bytes());
  }

  public Encoder uuid(UUID value) {
    return fixed(value.getMostSignificantBits()).fixed(value.getLeastSignificantBits());
  }

  public <T> Encoder optional(@Nullable T value, BiConsumer<Encoder, T> writer) {
    number(value == null ? 0 : 1);
    if (value != null) {
      writer.accept(this, value);
    }
    return this;
  }

  public <T> Encoder list(Collection<T> values, BiConsumer<Encoder, T> writer) {
    number(values.size());
    values.forEach(value -> writer.accept(this, value));
    return this;
  }

  public Encoder textMap(Map<String, String> map) {
    return list(
        new TreeMap<>(map).entrySet(),
        (out, pair) -> out.text(pair.getKey()).text(pair.getValue()));
  }

  public Bytes toBytes() {
    return Bytes.wrap(Arrays.copyOf(buffer, size));
  }

  private void reserve(int length) {
    if (size + length > buffer.length) {
      buffer = Arrays.copyOf(buffer, Math.max(2 * buffer.length, size + length));
    }
  }
}

package io.moraine.versionstore.encoding;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** The SHA-256 of a stored object, which is also its address. */
public record Hash(Bytes bytes) implements Comparable<Hash> {
  public static final int LENGTH = 32;

  private static final int ABBREVIATED_DIGITS = 12;

  public Hash {
    if (bytes.length() != LENGTH) {
      throw new IllegalArgumentException("A hash has 32 bytes, not " + bytes.length());
    }
  }

  public static Hash of(Bytes content) {
    try {
      return new Hash(Bytes.wrap(MessageDigest.getInstance("SHA-256").digest(content.array())));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JDK has SHA-256", e);
    }
  }

  public static Hash parse(String hex) {
    return new Hash(Bytes.wrap(HexFormat.of().parseHex(hex)));
  }

  public String abbreviated() {
    return toString().substring(0, ABBREVIATED_DIGITS);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Hash hash && bytes.equals(hash.bytes);
  }

  /** Any four of its bytes are as good as all. */
  @Override
  public int hashCode() {
    return ByteBuffer.wrap(bytes.array()).getInt();
  }

  @Override
  public int compareTo(Hash other) {
    return bytes.compareTo(other.bytes);
  }

  @Override
  public String toString() {
    return bytes.toString();
  }
}

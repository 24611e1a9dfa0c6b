package io.moraine.client.backup;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.zip.CRC32C;

/**
 * What follows the signature: a kind, a length, a checksum of those two, a body, and a checksum of
 * the body. The signature and this layout are the same in every version, so that a reader can tell
 * a newer backup from a damaged one.
 */
@SuppressWarnings("ArrayRecordComponent") // Frames are never compared.
record Frame(byte kind, byte[] body) {
  static final byte HEADER = 'H';
  static final byte FAILURE = 'F';
  static final byte END = 'E';
  static final int KIND_AND_LENGTH_BYTES = 1 + Integer.BYTES;

  /** The body of the last frame. The digest is that of all bytes before this frame. */
  record End(long records, long rows, String sha256) {}

  /** A transfer that changes line ends changes this. */
  static byte[] signature() {
    return "moraine backup\r\n\n".getBytes(US_ASCII);
  }

  static int checksum(byte[] bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes);
    return (int) crc.getValue();
  }

  static MessageDigest newDigest() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM has SHA-256", e);
    }
  }
}

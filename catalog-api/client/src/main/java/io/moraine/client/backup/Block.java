package io.moraine.client.backup;

/** A piece of what a backup holds. */
@SuppressWarnings("ArrayRecordComponent") // Blocks are never compared.
public record Block(Kind kind, byte[] body) {
  /** The codes are part of the format. */
  public enum Kind {
    /** Rows of one relational table. */
    ROWS('T'),
    /** The next value of each relational sequence. */
    SEQUENCES('S'),
    /** Records of one key space of the version store. */
    RECORDS('R');

    final byte code;

    Kind(char code) {
      this.code = (byte) code;
    }
  }
}

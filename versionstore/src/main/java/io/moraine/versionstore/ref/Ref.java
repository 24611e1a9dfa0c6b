package io.moraine.versionstore.ref;

import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.Commit;
import io.moraine.versionstore.storage.Expectation;
import io.moraine.versionstore.storage.Space;
import io.moraine.versionstore.storage.Write;
import java.util.Locale;

/**
 * A branch or tag.
 *
 * @param sequence counts the moves of this name, across deletions too
 * @param lineage the sequence of the last move that was no commit. While it stays the same, the
 *     branch has only moved forward.
 */
public record Ref(
    RefName name, Kind kind, Hash commit, long sequence, long lineage, long updatedAtMillis) {
  private static final int FORMAT_VERSION = 1;

  /** Whether a ref takes commits. The codes are stored. */
  public enum Kind {
    BRANCH(0),
    TAG(1);

    private final int code;

    Kind(int code) {
      this.code = code;
    }

    int code() {
      return code;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  static Ref decode(RefName name, Bytes bytes) {
    Decoder in = Decoder.versioned(bytes, "ref", FORMAT_VERSION);
    return in.end(
        new Ref(
            name,
            in.oneOf(Kind.values(), Kind::code),
            in.hash(),
            in.number(),
            in.number(),
            in.number()));
  }

  /** This branch after a commit on it. */
  public Ref advancedTo(Commit child) {
    return new Ref(name, kind, child.id(), sequence + 1, lineage, child.timeMillis());
  }

  public Expectation toExpectation() {
    return new Expectation(Space.REFS, name.key(), encode());
  }

  public Write toWrite() {
    return new Write(Space.REFS, name.key(), encode());
  }

  private Bytes encode() {
    return Encoder.versioned(FORMAT_VERSION)
        .number(kind.code())
        .hash(commit)
        .number(sequence)
        .number(lineage)
        .number(updatedAtMillis)
        .toBytes();
  }
}

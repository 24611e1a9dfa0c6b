package io.moraine.versionstore.ref;

import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.Commit;
import io.moraine.versionstore.storage.KeyValue;
import io.moraine.versionstore.storage.Space;
import io.moraine.versionstore.storage.Write;
import org.jspecify.annotations.Nullable;

/**
 * One entry of the reflog. The times of one name never decrease, so finding where a ref stood at a
 * time takes one seek.
 *
 * @param before null when the ref was created
 * @param after null when the ref was deleted
 */
public record RefMove(
    RefName name,
    long timeMillis,
    long sequence,
    Ref.Kind kind,
    Operation operation,
    @Nullable Hash before,
    @Nullable Hash after,
    String author,
    String message) {
  private static final int FORMAT_VERSION = 1;

  /** Why a ref moved. The codes are stored. */
  public enum Operation {
    CREATE(0),
    COMMIT(1),
    MERGE(2),
    RESET(3),
    DELETE(4);

    private final int code;

    Operation(int code) {
      this.code = code;
    }

    int code() {
      return code;
    }
  }

  /** The move of a branch to a new commit on it. */
  public static RefMove ofCommit(Ref branch, Commit commit) {
    return new RefMove(
        branch.name(),
        commit.timeMillis(),
        branch.sequence() + 1,
        branch.kind(),
        commit.parents().size() > 1 ? Operation.MERGE : Operation.COMMIT,
        branch.commit(),
        commit.id(),
        commit.info().author(),
        commit.info().subject());
  }

  static RefMove decode(RefName name, KeyValue stored) {
    Decoder key = new Decoder(stored.key(), "reflog key");
    key.raw(keyPrefix(name).length());
    Decoder in = Decoder.versioned(stored.value(), "reflog entry", FORMAT_VERSION);
    return in.end(
        new RefMove(
            name,
            ~key.fixed(),
            ~key.fixed(),
            in.oneOf(Ref.Kind.values(), Ref.Kind::code),
            in.oneOf(Operation.values(), Operation::code),
            in.optional(Decoder::hash),
            in.optional(Decoder::hash),
            in.text(),
            in.text()));
  }

  /** No name holds a zero byte, so no prefix covers another name's entries. */
  static Bytes keyPrefix(RefName name) {
    return name.key().successor();
  }

  /** The numbers are inverted so that the newest entry sorts first. */
  static Bytes key(RefName name, long timeMillis, long sequence) {
    return new Encoder().raw(keyPrefix(name)).fixed(~timeMillis).fixed(~sequence).toBytes();
  }

  public Write toWrite() {
    Bytes bytes =
        Encoder.versioned(FORMAT_VERSION)
            .number(kind.code())
            .number(operation.code())
            .optional(before, Encoder::hash)
            .optional(after, Encoder::hash)
            .text(author)
            .text(message)
            .toBytes();
    return new Write(Space.REFLOG, key(name, timeMillis, sequence), bytes);
  }
}

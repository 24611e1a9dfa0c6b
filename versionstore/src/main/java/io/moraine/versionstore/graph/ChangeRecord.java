package io.moraine.versionstore.graph;

import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.storage.Space;
import io.moraine.versionstore.storage.Write;
import java.util.List;
import java.util.UUID;

/** A change as stored, with the commit that made it. */
public record ChangeRecord(Change change, Hash commit, long generation, long timeMillis)
    implements Vertex<UUID> {
  private static final int FORMAT_VERSION = 1;

  /** A predecessor was made by an ancestor, so the commit's rank serves for its changes too. */
  public static ChangeRecord of(Change change, Commit commit) {
    return new ChangeRecord(change, commit.id(), commit.generation(), commit.timeMillis());
  }

  public static ChangeRecord decode(UUID id, Bytes bytes) {
    Decoder in = Decoder.versioned(bytes, "change record", FORMAT_VERSION);
    Change change =
        new Change(
            id,
            in.oneOf(Change.Kind.values(), Change.Kind::code),
            in.list(Decoder::uuid),
            in.optional(Decoder::uuid),
            in.bytes(),
            new Change.Omitted(in.list(Decoder::uuid), in.list(Decoder::uuid)));
    return in.end(new ChangeRecord(change, in.hash(), in.number(), in.number()));
  }

  static Bytes key(UUID id) {
    return new Encoder().uuid(id).toBytes();
  }

  public Write toWrite() {
    Bytes bytes =
        Encoder.versioned(FORMAT_VERSION)
            .number(change.kind().code())
            .list(change.predecessors(), Encoder::uuid)
            .optional(change.origin(), Encoder::uuid)
            .bytes(change.value())
            .list(change.omitted().compactions(), Encoder::uuid)
            .list(change.omitted().repeats(), Encoder::uuid)
            .hash(commit)
            .number(generation)
            .number(timeMillis)
            .toBytes();
    return new Write(Space.CHANGES, key(id()), bytes);
  }

  @Override
  public UUID id() {
    return change.id();
  }

  @Override
  public List<UUID> parents() {
    return change.predecessors();
  }
}

package io.moraine.versionstore.graph;

import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.storage.Space;
import io.moraine.versionstore.storage.Write;
import java.util.List;

/**
 * A tree, and how it came to be.
 *
 * @param id the hash of all other fields
 */
public record Commit(
    Hash id, List<Hash> parents, Hash root, long generation, long timeMillis, CommitInfo info)
    implements Vertex<Hash> {
  private static final int FORMAT_VERSION = 1;

  /** A new commit. Its time is raised to its parents' where a clock ran backwards. */
  public static Commit create(List<Commit> parents, Hash root, long nowMillis, CommitInfo info) {
    // Searches visit higher generations first, so a commit must outrank every parent.
    long generation = 1 + parents.stream().mapToLong(Commit::generation).max().orElse(0);
    long timeMillis = parents.stream().mapToLong(Commit::timeMillis).reduce(nowMillis, Math::max);
    List<Hash> parentIds = parents.stream().map(Commit::id).toList();
    Hash id = Hash.of(encode(parentIds, root, generation, timeMillis, info));
    return new Commit(id, parentIds, root, generation, timeMillis, info);
  }

  public static Commit decode(Hash id, Bytes bytes) {
    Decoder in = Decoder.versioned(bytes, "commit", FORMAT_VERSION);
    return in.end(
        new Commit(
            id,
            in.list(Decoder::hash),
            in.hash(),
            in.number(),
            in.number(),
            new CommitInfo(in.text(), in.text(), in.textMap())));
  }

  public Write toWrite() {
    return new Write(
        Space.COMMITS, id.bytes(), encode(parents, root, generation, timeMillis, info));
  }

  int heapBytes() {
    int commitOverheadBytes = 512;
    int propertyOverheadBytes = 128;
    return commitOverheadBytes
        + info.author().length()
        + info.message().length()
        + info.properties().entrySet().stream()
            .mapToInt(
                pair -> pair.getKey().length() + pair.getValue().length() + propertyOverheadBytes)
            .sum();
  }

  private static Bytes encode(
      List<Hash> parents, Hash root, long generation, long timeMillis, CommitInfo info) {
    return Encoder.versioned(FORMAT_VERSION)
        .list(parents, Encoder::hash)
        .hash(root)
        .number(generation)
        .number(timeMillis)
        .text(info.author())
        .text(info.message())
        .textMap(info.properties())
        .toBytes();
  }
}

package io.moraine.fuzz;

import static io.moraine.fuzz.Oracles.expect;
import static io.moraine.fuzz.Oracles.expectEqual;
import static io.moraine.fuzz.Oracles.unlessThrown;
import static java.util.Objects.requireNonNull;

import io.moraine.core.entry.Entry;
import io.moraine.core.job.RoutineStateTarget;
import io.moraine.versionstore.VersionStore;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.CorruptRecordException;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.ChangeRecord;
import io.moraine.versionstore.graph.Commit;
import io.moraine.versionstore.ref.RefName;
import io.moraine.versionstore.ref.Refs;
import io.moraine.versionstore.storage.KeyValue;
import io.moraine.versionstore.storage.Space;
import io.moraine.versionstore.tree.Edit;
import io.moraine.versionstore.tree.Tree;
import io.moraine.versionstore.tree.TreeBatch;
import io.moraine.versionstore.tree.Trees;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Stored objects. Bytes are either a {@link CorruptRecordException}, or just what the encoder
 * writes.
 */
final class ObjectTargets {
  private static final RefName MAIN = new RefName("main");

  private ObjectTargets() {}

  static Target all(SampleCatalog sample) {
    MemoryStorage storage = sample.storage();
    Bytes mainKey = Bytes.utf8(MAIN.value());
    Bytes moveKey = storage.scan(Space.REFLOG, mainKey, mainKey, 1).get(0).key();
    Bytes identityKey = storage.all(Space.STORE).get(0).key();
    return Target.anyOf(
        List.of(
            recoding(
                values(storage, Space.COMMITS),
                bytes -> Commit.decode(Hash.of(bytes), bytes).toWrite().value()),
            recoding(
                values(storage, Space.CHANGES),
                bytes -> ChangeRecord.decode(new UUID(0, 1), bytes).toWrite().value()),
            recoding(
                values(storage, Space.REFS),
                bytes ->
                    refsWith(Space.REFS, mainKey, bytes)
                        .find(MAIN)
                        .orElseThrow()
                        .toWrite()
                        .value()),
            recoding(
                values(storage, Space.REFLOG),
                bytes ->
                    refsWith(Space.REFLOG, moveKey, bytes)
                        .moves(MAIN)
                        .findFirst()
                        .orElseThrow()
                        .toWrite()
                        .value()),
            recoding(
                values(storage, Space.CHANGES)
                    .map(bytes -> ChangeRecord.decode(new UUID(0, 1), bytes).change().value()),
                bytes -> Entry.decode(bytes).encode()),
            recoding(RoutineStateTarget.seeds(), RoutineStateTarget::recode),
            Target.ofBytes(
                Stream.of(requireNonNull(storage.get(Space.STORE, identityKey))),
                bytes ->
                    unlessCorrupt(
                            () ->
                                VersionStore.open(
                                    new MemoryStorage().with(Space.STORE, identityKey, bytes),
                                    SampleCatalog.CLOCK,
                                    0))
                        .isPresent()),
            nodes(storage)));
  }

  private static Target recoding(Stream<Bytes> seeds, UnaryOperator<Bytes> recode) {
    return Target.ofBytes(
        seeds,
        bytes -> {
          Optional<Bytes> again = unlessCorrupt(() -> recode.apply(bytes));
          again.ifPresent(found -> expectEqual(found, bytes, "The record, encoded again,"));
          return again.isPresent();
        });
  }

  private static Target nodes(MemoryStorage sample) {
    MemoryStorage storage = sample.copy();
    TreeBatch batch = new Trees(storage, 0).newBatch();
    batch.apply(
        Trees.EMPTY_ROOT,
        IntStream.range(100, 160)
            .mapToObj(i -> new Edit(Bytes.utf8("k" + i), Bytes.utf8("v".repeat(i))))
            .toList());
    storage.publish(List.of(), batch.writes());
    return Target.ofBytes(
        values(storage, Space.NODES),
        bytes -> {
          Hash root = Hash.of(bytes);
          Trees trees = new Trees(storage.with(Space.NODES, root.bytes(), bytes), 1 << 20);
          return unlessCorrupt(() -> checkTree(trees.at(root), trees.at(Trees.EMPTY_ROOT)))
              .isPresent();
        });
  }

  private static Tree checkTree(Tree tree, Tree empty) {
    List<KeyValue> entries = tree.scan(Bytes.EMPTY, Bytes.EMPTY).toList();
    expect(tree.height() > 0, "a tree has a height");
    expectEqual(
        empty.diff(tree, Bytes.EMPTY).count(), (long) entries.size(), "The size of the diff");
    for (KeyValue entry : entries) {
      Bytes found = tree.get(entry.key());
      // Only the hashes vouch for what an inner node says of its children.
      expect(tree.height() > 1 || entry.value().equals(found), "a look-up finds what a scan finds");
    }
    return tree;
  }

  private static Refs refsWith(Space space, Bytes key, Bytes value) {
    return new Refs(new MemoryStorage().with(space, key, value), SampleCatalog.CLOCK);
  }

  private static Stream<Bytes> values(MemoryStorage storage, Space space) {
    return storage.all(space).stream().map(KeyValue::value);
  }

  private static <T> Optional<T> unlessCorrupt(Supplier<T> decoder) {
    return unlessThrown(CorruptRecordException.class, decoder);
  }
}

package io.moraine.versionstore.ref;

import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.CommitInfo;
import io.moraine.versionstore.storage.Expectation;
import io.moraine.versionstore.storage.Scans;
import io.moraine.versionstore.storage.Space;
import io.moraine.versionstore.storage.Storage;
import io.moraine.versionstore.storage.Write;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads refs, and makes the moves that are not commits. Each is one write with its log entry. */
public final class Refs {
  private static final int TOMBSTONE_FORMAT_VERSION = 1;

  private final Storage storage;
  private final Clock clock;
  private final List<Expectation> guards;

  public Refs(Storage storage, Clock clock) {
    this(storage, clock, List.of());
  }

  private Refs(Storage storage, Clock clock, List<Expectation> guards) {
    this.storage = storage;
    this.clock = clock;
    this.guards = guards;
  }

  /** The same refs, whose moves also come back empty unless this holds. */
  public Refs guardedBy(Expectation guard) {
    return new Refs(storage, clock, guarded(guard));
  }

  public Optional<Ref> find(RefName name) {
    return Optional.ofNullable(storage.get(Space.REFS, name.key()))
        .map(bytes -> Ref.decode(name, bytes));
  }

  /** Up to {@code limit} refs whose names start with the prefix and sort after {@code after}. */
  public List<Ref> list(String prefix, String after, int limit) {
    return storage
        .scan(Space.REFS, Bytes.utf8(prefix), Bytes.utf8(after).successor(), limit)
        .stream()
        .map(stored -> Ref.decode(new RefName(stored.key().asUtf8()), stored.value()))
        .toList();
  }

  /** Every branch and tag, in the order of names. */
  public Stream<Ref> all() {
    return Scans.of(storage, Space.REFS, Bytes.EMPTY)
        .map(stored -> Ref.decode(new RefName(stored.key().asUtf8()), stored.value()));
  }

  /** Every name that was ever deleted. It may be in use again. */
  public Stream<RefName> everDeleted() {
    return everDeleted("");
  }

  /** Those names in their order, from one on. */
  public Stream<RefName> everDeleted(String from) {
    return Scans.from(storage, Space.TOMBSTONES, Bytes.EMPTY, Bytes.utf8(from))
        .map(stored -> new RefName(stored.key().asUtf8()));
  }

  /** Those names, each with the sequence of its last deletion. */
  Stream<Map.Entry<RefName, Long>> lastDeletions() {
    return Scans.of(storage, Space.TOMBSTONES, Bytes.EMPTY)
        .map(
            stored ->
                Map.entry(
                    new RefName(stored.key().asUtf8()),
                    Decoder.versioned(stored.value(), "tombstone", TOMBSTONE_FORMAT_VERSION)
                        .number()));
  }

  /** All moves of a name, the newest first. */
  public Stream<RefMove> moves(RefName name) {
    return Scans.of(storage, Space.REFLOG, RefMove.keyPrefix(name))
        .map(stored -> RefMove.decode(name, stored));
  }

  /** The moves of a name, the newest first, from the one at or before a time and sequence. */
  public List<RefMove> log(RefName name, long timeMillis, long sequence, int limit) {
    if (timeMillis < 0) {
      return List.of();
    }
    return storage
        .scan(Space.REFLOG, RefMove.keyPrefix(name), RefMove.key(name, timeMillis, sequence), limit)
        .stream()
        .map(stored -> RefMove.decode(name, stored))
        .toList();
  }

  /** The last move of a name at or before a time. */
  public Optional<RefMove> lastMove(RefName name, long timeMillis) {
    return log(name, timeMillis, Long.MAX_VALUE, 1).stream().findFirst();
  }

  /** Creates a ref; empty if the name is taken. */
  public Optional<Ref> create(RefName name, Ref.Kind kind, Hash commit, CommitInfo info) {
    // A creation and deletion in between would leave the ref absent but outdate the reflog's end.
    // The tombstone shows that, provided that it is read first.
    Bytes tombstone = storage.get(Space.TOMBSTONES, name.key());
    Optional<RefMove> last = lastMove(name, Long.MAX_VALUE);
    if (last.isPresent() && last.get().after() != null) {
      return Optional.empty();
    }
    long sequence = last.map(RefMove::sequence).orElse(0L) + 1;
    long time = Math.max(clock.millis(), last.map(RefMove::timeMillis).orElse(0L));
    Ref ref = new Ref(name, kind, commit, sequence, sequence, time);
    RefMove move =
        new RefMove(
            name,
            time,
            sequence,
            kind,
            RefMove.Operation.CREATE,
            null,
            commit,
            info.author(),
            info.message());
    boolean created =
        storage.publish(
            guarded(
                new Expectation(Space.REFS, name.key(), null),
                new Expectation(Space.TOMBSTONES, name.key(), tombstone)),
            List.of(ref.toWrite(), move.toWrite()));
    return created ? Optional.of(ref) : Optional.empty();
  }

  /** Points a ref at any commit; empty if it is no longer as given. */
  public Optional<RefMove> reset(Ref ref, Hash commit, CommitInfo info) {
    RefMove move = moveOf(ref, RefMove.Operation.RESET, commit, info);
    Ref moved =
        new Ref(
            ref.name(), ref.kind(), commit, move.sequence(), move.sequence(), move.timeMillis());
    return publish(ref, move, List.of(moved.toWrite(), move.toWrite()));
  }

  /** Deletes a ref and keeps its reflog; empty if it is no longer as given. */
  public Optional<RefMove> delete(Ref ref, CommitInfo info) {
    RefMove move = moveOf(ref, RefMove.Operation.DELETE, null, info);
    Bytes key = ref.name().key();
    Bytes tombstone = Encoder.versioned(TOMBSTONE_FORMAT_VERSION).number(move.sequence()).toBytes();
    return publish(
        ref,
        move,
        List.of(
            new Write(Space.REFS, key, null),
            new Write(Space.TOMBSTONES, key, tombstone),
            move.toWrite()));
  }

  private RefMove moveOf(Ref ref, RefMove.Operation operation, @Nullable Hash to, CommitInfo info) {
    long time = Math.max(clock.millis(), ref.updatedAtMillis());
    return new RefMove(
        ref.name(),
        time,
        ref.sequence() + 1,
        ref.kind(),
        operation,
        ref.commit(),
        to,
        info.author(),
        info.message());
  }

  private List<Expectation> guarded(Expectation... own) {
    return Stream.concat(Stream.of(own), guards.stream()).toList();
  }

  private Optional<RefMove> publish(Ref expected, RefMove move, List<Write> writes) {
    return storage.publish(guarded(expected.toExpectation()), writes)
        ? Optional.of(move)
        : Optional.empty();
  }
}

package io.moraine.core.revision;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.versionstore.VersionStore;
import io.moraine.versionstore.commit.RecordUpdate;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.ref.Refs;
import io.moraine.versionstore.storage.Scans;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What garbage collection has given up, and the means by which no write can depend on it.
 *
 * <p>A write reads the fence's {@link State} first, then checks what it uses, and lands only if the
 * state is unchanged. So once the collector has raised the state, every write that is yet to land
 * has seen all that the collector stored before.
 */
public final class Fence {
  private static final int FORMAT_VERSION = 1;
  private static final Bytes STATE = Bytes.utf8("fence");
  private static final Bytes COMMITS = Bytes.utf8("fence/commit/");
  private static final Bytes VERSIONS = Bytes.utf8("fence/version/");
  private static final Bytes EXPIRED = Encoder.versioned(FORMAT_VERSION).number(0).toBytes();

  private final VersionStore store;

  /**
   * How far collection has come.
   *
   * @param epoch 0 until the first collection
   * @param waryUntilMillis until when a commit may come with a file that was deleted; 0 if none
   *     ever was
   * @param sweepingBeforeMillis while files are being deleted, the time before which they were
   *     written
   */
  public record State(long epoch, long waryUntilMillis, @Nullable Long sweepingBeforeMillis) {
    public RecordUpdate guard() {
      return RecordUpdate.guard(STATE, encode());
    }

    private @Nullable Bytes encode() {
      return epoch == 0
          ? null
          : Encoder.versioned(FORMAT_VERSION)
              .number(epoch)
              .number(waryUntilMillis)
              .optional(sweepingBeforeMillis, Encoder::number)
              .toBytes();
    }
  }

  public Fence(VersionStore store) {
    this.store = store;
  }

  public State state() {
    Bytes stored = store.record(STATE);
    if (stored == null) {
      return new State(0, 0, null);
    }
    Decoder in = Decoder.versioned(stored, "fence", FORMAT_VERSION);
    return in.end(new State(in.number(), in.number(), in.optional(Decoder::number)));
  }

  /**
   * Whether a commit's tree and files may be gone. That is for good, and never so of a ref's head.
   */
  public boolean isExpired(Hash commit) {
    return EXPIRED.equals(store.record(keyOf(commit)));
  }

  /** Whether the files of one version of a table or view may be gone. That too is for good. */
  public boolean isExpired(UUID change) {
    return store.record(keyOf(change)) != null;
  }

  public void requireRetained(Hash commit) {
    if (isExpired(commit)) {
      throw pastRetention(commit);
    }
  }

  /** The refs, to be pointed at a commit. The move comes back empty if it must be checked again. */
  public Refs guarding(Refs refs, Hash commit) {
    State state = state();
    reprieve(commit);
    return refs.guardedBy(state.guard().toExpectation());
  }

  /** Keeps the running collection from expiring a commit, or refuses one that has expired. */
  public void reprieve(Hash commit) {
    Bytes key = keyOf(commit);
    for (Bytes mark = store.record(key); mark != null; mark = store.record(key)) {
      if (mark.equals(EXPIRED)) {
        throw pastRetention(commit);
      }
      store.updateRecords(List.of(new RecordUpdate(key, mark, null)));
    }
  }

  /** Makes every write that is under way start again. Returns the new state. */
  public State raise() {
    return raise(0, null);
  }

  /** The same, at the start or the end of a sweep. */
  public State raise(long waryUntilMillis, @Nullable Long sweepingBeforeMillis) {
    State now;
    State next;
    do {
      now = state();
      next =
          new State(
              now.epoch + 1, Math.max(now.waryUntilMillis, waryUntilMillis), sweepingBeforeMillis);
    } while (!store.updateRecords(List.of(new RecordUpdate(STATE, now.encode(), next.encode()))));
    return next;
  }

  /**
   * Announces that commits are about to expire. They stay readable, and a ref can still claim one.
   */
  public void condemn(List<Hash> commits, State run) {
    store.updateRecords(
        commits.stream()
            .map(Fence::keyOf)
            .flatMap(
                key -> {
                  Bytes mark = store.record(key);
                  return EXPIRED.equals(mark)
                      ? Stream.empty()
                      : Stream.of(new RecordUpdate(key, mark, condemnedBy(run)));
                })
            .toList());
  }

  /**
   * Expires the commits that this run condemned, but for those that are in use after all, and
   * returns their number. The state must have been raised since, and the refs read after that.
   */
  public long expireCondemned(State run, Predicate<Hash> isInUse) {
    LongAdder expired = new LongAdder();
    Stream<RecordUpdate> verdicts =
        store
            .records(COMMITS)
            .filter(mark -> !mark.value().equals(EXPIRED))
            .map(
                mark -> {
                  boolean expires =
                      mark.value().equals(condemnedBy(run)) && !isInUse.test(commitOf(mark.key()));
                  return new RecordUpdate(mark.key(), mark.value(), expires ? EXPIRED : null);
                });
    Scans.inBatches(
        verdicts,
        batch -> {
          boolean isWhole = store.updateRecords(batch);
          for (RecordUpdate verdict : batch) {
            if ((isWhole || store.updateRecords(List.of(verdict))) && verdict.value() != null) {
              expired.increment();
            }
          }
        });
    return expired.sum();
  }

  public void expireVersions(List<UUID> changes) {
    setVersions(changes, EXPIRED);
  }

  /**
   * For changes whose records are deleted. The mark of a commit stays, to tell what became of it.
   */
  public void forgetVersions(List<UUID> changes) {
    setVersions(changes, null);
  }

  private void setVersions(List<UUID> changes, @Nullable Bytes value) {
    store.updateRecords(
        changes.stream()
            .map(Fence::keyOf)
            .map(key -> new RecordUpdate(key, store.record(key), value))
            .toList());
  }

  /** An expired commit whose id starts with these lower-case hexadecimal digits. */
  Optional<Hash> expiredStartingWith(String digits) {
    byte[] wholeBytes = HexFormat.of().parseHex(digits, 0, digits.length() & ~1);
    return store
        .records(new Encoder().raw(COMMITS).raw(Bytes.wrap(wholeBytes)).toBytes())
        .map(mark -> commitOf(mark.key()))
        .filter(commit -> commit.toString().startsWith(digits))
        .findFirst();
  }

  static CatalogException pastRetention(Hash commit) {
    return new CatalogException(
            ErrorCode.PAST_RETENTION,
            "The commit %s is past retention: garbage collection has released its files"
                .formatted(commit.abbreviated()))
        .withHint(
            "Use a later revision. A tag keeps a commit for good, and `moraine gc --retain` sets"
                + " how long others stay.");
  }

  private static Bytes condemnedBy(State run) {
    return Encoder.versioned(FORMAT_VERSION).number(run.epoch).toBytes();
  }

  private static Hash commitOf(Bytes key) {
    return new Hash(Bytes.wrap(Arrays.copyOfRange(key.array(), COMMITS.length(), key.length())));
  }

  private static Bytes keyOf(Hash commit) {
    return new Encoder().raw(COMMITS).hash(commit).toBytes();
  }

  private static Bytes keyOf(UUID change) {
    return new Encoder().raw(VERSIONS).uuid(change).toBytes();
  }
}

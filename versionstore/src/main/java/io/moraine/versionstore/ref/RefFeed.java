package io.moraine.versionstore.ref;

import io.moraine.versionstore.storage.Expectation;
import io.moraine.versionstore.storage.ForwardingStorage;
import io.moraine.versionstore.storage.Space;
import io.moraine.versionstore.storage.Storage;
import io.moraine.versionstore.storage.Write;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The reflog as a feed, for a reader that remembers the last sequence that it saw of each name. */
public final class RefFeed implements AutoCloseable {

  private final Storage storage;
  private final Refs refs;
  private volatile Consumer<RefName> listener = name -> {};

  public RefFeed(Storage storage, Clock clock) {
    this.storage = storage;
    refs = new Refs(storage, clock);
  }

  /** The storage to open the store on, so that the listener hears of its moves. */
  public Storage watchedStorage() {
    return new Watched();
  }

  /**
   * Sets the listener, which is told each name that this process may have moved. It runs on the
   * writer's thread, so it must neither wait nor throw.
   */
  public void onMove(Consumer<RefName> newListener) {
    listener = newListener;
  }

  /** The sequence of a name's last move, or 0 if it has none. */
  public long lastSequence(RefName name) {
    return refs.lastMove(name, Long.MAX_VALUE).map(RefMove::sequence).orElse(0L);
  }

  /** The sequence of the last move of every wanted name, also of deleted refs. */
  public Map<RefName, Long> lastSequences(Predicate<RefName> wanted) {
    Map<RefName, Long> sequences = new HashMap<>();
    // In this order, a ref that is deleted meanwhile is still found.
    refs.all().forEach(ref -> sequences.put(ref.name(), ref.sequence()));
    refs.lastDeletions()
        .forEach(deletion -> sequences.merge(deletion.getKey(), deletion.getValue(), Math::max));
    sequences.keySet().removeIf(wanted.negate());
    return sequences;
  }

  /** Up to {@code limit} moves that follow the one with this sequence, the oldest first. */
  public List<RefMove> after(RefName name, long sequence, int limit) {
    RefMove newest = refs.lastMove(name, Long.MAX_VALUE).orElse(null);
    if (newest == null || newest.sequence() <= sequence) {
      return List.of();
    }
    long last = Math.min(newest.sequence(), sequence + limit);
    long time = last == newest.sequence() ? newest.timeMillis() : timeOf(last, newest);
    List<RefMove> moves = new ArrayList<>(refs.log(name, time, last, (int) (last - sequence)));
    Collections.reverse(moves);
    return moves;
  }

  /** The log is keyed by time, which never falls as the sequence rises, so it can be bisected. */
  private long timeOf(long sequence, RefMove later) {
    long low = 0;
    long high = later.timeMillis();
    while (low < high) {
      long middle = low + (high - low) / 2;
      if (refs.lastMove(later.name(), middle).map(RefMove::sequence).orElse(0L) >= sequence) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  /** Stops telling the listener. The storage stays open. */
  @Override
  public void close() {
    listener = name -> {};
  }

  private final class Watched extends ForwardingStorage {
    Watched() {
      super(storage);
    }

    @Override
    public boolean publish(List<Expectation> expectations, List<Write> writes) {
      try {
        return storage.publish(expectations, writes);
      } finally {
        // A write that failed may still have landed.
        for (Write write : writes) {
          if (write.space() == Space.REFS) {
            listener.accept(new RefName(write.key().asUtf8()));
          }
        }
      }
    }
  }
}

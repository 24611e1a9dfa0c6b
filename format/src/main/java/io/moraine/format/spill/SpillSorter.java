package io.moraine.format.spill;

import io.moraine.format.storage.WarehouseException;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import org.apache.iceberg.io.CloseableIterator;

/**
 * A stable sort of keyed records by the unsigned bytes of their keys. What exceeds its memory goes
 * to disk in sorted runs. For one thread.
 */
public final class SpillSorter {
  /** Two array headers, the record, and its slot in the list. */
  private static final int OVERHEAD_BYTES = 72;

  private static final int MAX_OPEN_RUNS = 128;
  private static final int BUFFER_BYTES = 64 << 10;
  private static final Comparator<Keyed> BY_KEY = (a, b) -> Arrays.compareUnsigned(a.key, b.key);

  private final ScratchFolder scratch;
  private final long memoryBytes;
  private final List<Run> runs = new ArrayList<>();
  private List<Keyed> held = new ArrayList<>();
  private long heldBytes;

  /** A record to sort. Its arrays are not copied. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Keyed(byte[] key, byte[] value) {}

  private record Run(Path file, long count) {}

  public SpillSorter(ScratchFolder scratch, long memoryBytes) {
    this.scratch = scratch;
    this.memoryBytes = memoryBytes;
  }

  public void add(byte[] key, byte[] value) {
    held.add(new Keyed(key, value));
    heldBytes += (long) key.length + value.length + OVERHEAD_BYTES;
    if (heldBytes > memoryBytes) {
      runs.add(write(takeHeld()));
    }
  }

  /** All that was added. Call it once. */
  public CloseableIterator<Keyed> sorted() {
    if (runs.isEmpty()) {
      return CloseableIterator.withClose(takeHeld());
    }
    runs.add(write(takeHeld()));
    for (int at = 0; runs.size() > MAX_OPEN_RUNS; ) {
      at = at + MAX_OPEN_RUNS > runs.size() ? 0 : at;
      List<Run> neighbours = runs.subList(at, at + MAX_OPEN_RUNS);
      try (Merge merge = new Merge(neighbours)) {
        Run merged = write(merge);
        neighbours.clear();
        runs.add(at++, merged);
      }
    }
    return new Merge(runs);
  }

  private Iterator<Keyed> takeHeld() {
    List<Keyed> taken = held;
    held = new ArrayList<>();
    heldBytes = 0;
    taken.sort(BY_KEY);
    return taken.iterator();
  }

  private Run write(Iterator<Keyed> records) {
    Path file = scratch.newPath(".run");
    try (var out =
        new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file), BUFFER_BYTES))) {
      long count = 0;
      for (; records.hasNext(); count++) {
        Keyed next = records.next();
        out.writeLong((long) next.key.length << Integer.SIZE | next.value.length);
        out.write(next.key);
        out.write(next.value);
      }
      return new Run(file, count);
    } catch (IOException e) {
      throw new WarehouseException("write the temporary file", file.toString(), e);
    }
  }

  private static final class Cursor {
    private final Run run;
    private final int age;
    private final DataInputStream in;
    private long taken;
    private Keyed head = new Keyed(new byte[0], new byte[0]);

    Cursor(Run run, int age) {
      this.run = run;
      this.age = age;
      try {
        in =
            new DataInputStream(
                new BufferedInputStream(
                    Files.newInputStream(run.file, StandardOpenOption.DELETE_ON_CLOSE),
                    BUFFER_BYTES));
      } catch (IOException e) {
        throw unreadable(e);
      }
    }

    boolean advance() {
      if (taken++ == run.count) {
        return false;
      }
      try {
        long lengths = in.readLong();
        head = new Keyed(new byte[(int) (lengths >>> Integer.SIZE)], new byte[(int) lengths]);
        in.readFully(head.key);
        in.readFully(head.value);
        return true;
      } catch (IOException e) {
        throw unreadable(e);
      }
    }

    void close() {
      try {
        in.close();
      } catch (IOException e) {
        throw unreadable(e);
      }
    }

    private WarehouseException unreadable(IOException cause) {
      return new WarehouseException("read the temporary file", run.file.toString(), cause);
    }
  }

  private static final class Merge implements CloseableIterator<Keyed> {
    private final List<Cursor> cursors = new ArrayList<>();
    private final PriorityQueue<Cursor> queue =
        new PriorityQueue<>(
            (a, b) -> {
              int order = BY_KEY.compare(a.head, b.head);
              return order == 0 ? Integer.compare(a.age, b.age) : order;
            });

    Merge(List<Run> runs) {
      runs.forEach(run -> cursors.add(new Cursor(run, cursors.size())));
      cursors.stream().filter(Cursor::advance).forEach(queue::add);
    }

    @Override
    public boolean hasNext() {
      return !queue.isEmpty();
    }

    @Override
    public Keyed next() {
      Cursor first = queue.remove();
      Keyed next = first.head;
      if (first.advance()) {
        queue.add(first);
      }
      return next;
    }

    @Override
    public void close() {
      cursors.forEach(Cursor::close);
    }
  }
}

package io.moraine.format.check;

import static java.util.Objects.requireNonNull;

import io.moraine.format.check.Version.Part;
import io.moraine.format.spill.ScratchFolder;
import io.moraine.format.spill.SpillSorter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.zip.CRC32C;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.io.CloseableIterator;
import org.jspecify.annotations.Nullable;

/**
 * Brings together the rows that have equal keys, on disk if they are many. First come the rows in
 * doubt, then the rows that they are compared with, of which only likely matches are kept. A key
 * with a null is left out.
 */
final class KeyMatcher implements AutoCloseable {
  private static final int MAX_HASH_BITS = 1 << 26;
  private static final byte COMPARED = 0;
  private static final byte DOUBTFUL = 1;

  /** One row. In a group, those that are only compared come first. */
  record Match(Listed file, long position, boolean isDoubtful, boolean startsGroup) {}

  private final Meter meter;
  private final long heldBytes;
  private final ScratchFolder scratch = new ScratchFolder();
  private final SpillSorter sorter;
  private final KeyFilter filter;
  private final int hashBits;
  private final BitSet hashes = new BitSet();
  private final List<Listed> files = new ArrayList<>();
  private long doubtfulFiles;

  /** The columns and the version are those of the rows to compare with. */
  KeyMatcher(Columns compared, Version version) {
    meter = version.meter();
    heldBytes = meter.share(4) + 2 * meter.share(16);
    meter.hold(heldBytes, "sorting keys");
    sorter = new SpillSorter(scratch, meter.share(4));
    filter = new KeyFilter(compared, version.table(), meter.share(16));
    hashBits = (int) Math.max(1, Math.min(MAX_HASH_BITS, meter.share(4)));
  }

  long doubtfulFiles() {
    return doubtfulFiles;
  }

  void addDoubtful(Rows rows, List<Part> parts) {
    add(
        rows,
        parts,
        DOUBTFUL,
        file -> {
          doubtfulFiles++;
          return rows.statisticsOf(file).stream().noneMatch(Statistics::hasOnlyNulls);
        });
  }

  void addCompared(Rows rows, List<Part> parts) {
    if (!hashes.isEmpty()) {
      add(rows, parts, COMPARED, file -> filter.mayMatch(file, rows.statisticsOf(file)));
    }
  }

  /** Passes on all rows, group by group. Call it once. */
  void forEach(Consumer<Match> action) {
    byte[] last = {0};
    try (CloseableIterator<SpillSorter.Keyed> sorted = sorter.sorted()) {
      while (sorted.hasNext()) {
        meter.tick();
        SpillSorter.Keyed next = sorted.next();
        byte[] key = next.key();
        ByteBuffer place = ByteBuffer.wrap(next.value());
        action.accept(
            new Match(
                files.get(place.getInt()),
                place.getLong(),
                key[key.length - 1] == DOUBTFUL,
                !Arrays.equals(key, 0, key.length - 1, last, 0, last.length - 1)));
        last = key;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    scratch.close();
    meter.release(heldBytes);
  }

  private void add(Rows rows, List<Part> parts, byte side, Predicate<DataFile> isWanted) {
    int first = files.size();
    rows.version()
        .forEachFile(
            parts,
            file -> {
              if (isWanted.test(file)) {
                files.add(rows.list(file));
              }
            });
    for (int at = first; at < files.size(); at++) {
      int file = at;
      rows.read(files.get(at), (values, position) -> add(values, side, file, position));
    }
  }

  private void add(@Nullable Object[] values, byte side, int file, long position) {
    byte[][] parts = new byte[values.length][];
    int length = 1;
    for (int at = 0; at < parts.length; at++) {
      Object value = values[at];
      if (value == null) {
        return;
      }
      parts[at] = Scalars.bytes(value);
      length += Integer.BYTES + parts[at].length;
    }
    // With the lengths no key is the start of another, so the last byte only orders equal keys.
    ByteBuffer key = ByteBuffer.allocate(length);
    for (byte[] part : parts) {
      key.putInt(part.length).put(part);
    }
    var checksum = new CRC32C();
    checksum.update(key.array());
    int hash = (int) (checksum.getValue() % hashBits);
    if (side == DOUBTFUL) {
      hashes.set(hash);
      for (int at = 0; at < parts.length; at++) {
        filter.add(at, requireNonNull(values[at]), parts[at].length);
      }
    } else if (!hashes.get(hash)) {
      return;
    }
    sorter.add(
        key.put(side).array(),
        ByteBuffer.allocate(Integer.BYTES + Long.BYTES).putInt(file).putLong(position).array());
  }
}

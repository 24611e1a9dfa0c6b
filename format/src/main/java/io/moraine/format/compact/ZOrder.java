package io.moraine.format.compact;

import io.moraine.format.cells.CellBuffer;
import io.moraine.format.cells.Cells;
import io.moraine.format.rows.FieldPath;
import io.moraine.format.write.RowOrder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;

/**
 * Interleaves the bits of each column's rank in a sample. The values' own bits would let the column
 * with the widest range decide alone.
 */
final class ZOrder implements RowOrder {
  private static final int SAMPLE_ROWS = 8192;
  private static final int MAX_VALUE_BYTES = 128;
  private static final int RANK_BITS = 16;

  private final List<Column> columns;
  private final List<List<byte[]>> samples = new ArrayList<>();
  private final CellBuffer buffer = new CellBuffer();

  private static final class Column {
    private final Type type;
    private final int[] positions;

    Column(Schema schema, int fieldId) {
      type = schema.findType(fieldId);
      positions = FieldPath.of(schema, fieldId).positionsIn(schema);
    }
  }

  /**
   * Reads the columns once, for the sample.
   *
   * @param rows passes on each row, with only the columns of the schema that it is given
   */
  ZOrder(Schema schema, SortOrder terms, BiConsumer<Schema, Consumer<Record>> rows) {
    List<Integer> ids = terms.fields().stream().map(SortField::sourceId).toList();
    columns = ids.stream().map(id -> new Column(schema, id)).toList();
    columns.forEach(column -> samples.add(new ArrayList<>()));
    Schema narrow = TypeUtil.select(schema, Set.copyOf(ids));
    List<Column> read = ids.stream().map(id -> new Column(narrow, id)).toList();
    Random random = new Random(0);
    AtomicLong seen = new AtomicLong();
    rows.accept(
        narrow,
        row -> {
          long count = seen.incrementAndGet();
          long slot = count <= SAMPLE_ROWS ? count - 1 : random.nextLong(count);
          for (int at = 0; slot < SAMPLE_ROWS && at < read.size(); at++) {
            if (count <= SAMPLE_ROWS) {
              samples.get(at).add(valueOf(read.get(at), row));
            } else {
              samples.get(at).set((int) slot, valueOf(read.get(at), row));
            }
          }
        });
    samples.forEach(sample -> sample.sort(Arrays::compareUnsigned));
  }

  @Override
  public byte[] keyOf(int group, StructLike row) {
    int count = columns.size();
    byte[] key =
        ByteBuffer.allocate(Integer.BYTES + count * RANK_BITS / Byte.SIZE).putInt(group).array();
    for (int column = 0; column < count; column++) {
      int rank = rankOf(valueOf(columns.get(column), row), samples.get(column));
      for (int bit = 0; bit < RANK_BITS; bit++) {
        int place = Integer.SIZE + bit * count + column;
        int isSet = (rank >> (RANK_BITS - 1 - bit)) & 1;
        key[place / Byte.SIZE] |= (byte) (isSet << (Byte.SIZE - 1 - place % Byte.SIZE));
      }
    }
    return key;
  }

  /** The middle of the equal values, so that a column of few values still spans all ranks. */
  private static int rankOf(byte[] value, List<byte[]> sample) {
    long twiceMiddle = (long) countBefore(value, sample, 0) + countBefore(value, sample, 1);
    return (int) ((twiceMiddle << RANK_BITS) / (2L * sample.size() + 1));
  }

  /** With a bound of 0 those that are lower, and with 1 also those that are equal. */
  private static int countBefore(byte[] value, List<byte[]> sample, int bound) {
    int low = 0;
    int high = sample.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (Arrays.compareUnsigned(sample.get(middle), value) < bound) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private byte[] valueOf(Column column, StructLike row) {
    buffer.clear();
    Cells.write(column.type, FieldPath.valueAt(row, column.positions), buffer);
    byte[] bytes = buffer.toArray();
    return bytes.length > MAX_VALUE_BYTES ? Arrays.copyOf(bytes, MAX_VALUE_BYTES) : bytes;
  }
}

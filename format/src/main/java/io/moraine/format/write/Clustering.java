package io.moraine.format.write;

import static java.util.Objects.requireNonNull;

import io.moraine.format.rows.DataException;
import io.moraine.format.spill.ScratchFolder;
import io.moraine.format.spill.SpillSorter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.avro.AvroSchemaUtil;
import org.apache.iceberg.avro.InternalReader;
import org.apache.iceberg.avro.InternalWriter;
import org.apache.iceberg.io.CloseableIterator;
import org.jspecify.annotations.Nullable;

/**
 * Brings each partition's rows together, in the table's sort order or else as they came. An open
 * Parquet file takes megabytes, so one for each partition would not fit in memory.
 */
final class Clustering {
  /** Unsorted rows are sorted in blocks, which takes a fraction of the time. */
  private static final int BLOCK_BYTES = 64 << 10;

  private final long memoryBytes;
  private final PartitionKey partition;
  private final Map<PartitionKey, Integer> numbers = new HashMap<>();
  private final List<PartitionKey> partitions = new ArrayList<>();
  private final @Nullable OrderedKeys keys;
  private final Map<Integer, ByteArrayOutputStream> blocks = new HashMap<>();
  private final SpillSorter sorter;
  private final InternalWriter<StructLike> writer;
  private final InternalReader<StructLike> reader;
  private final ByteArrayOutputStream encoded = new ByteArrayOutputStream();
  private final BinaryEncoder encoder = EncoderFactory.get().binaryEncoder(encoded, null);
  private long bytesInBlocks;

  /** Takes the rows in order. Those of one partition share that object. */
  interface Receiver {
    void accept(StructLike partition, StructLike row, long roughBytes);
  }

  Clustering(Table table, ScratchFolder scratch, long memoryBytes) {
    this.memoryBytes = memoryBytes;
    partition = new PartitionKey(table.spec(), table.schema());
    keys = table.sortOrder().isSorted() ? new OrderedKeys(table.schema(), table.sortOrder()) : null;
    sorter = new SpillSorter(scratch, memoryBytes);

    Schema schema = table.schema();
    var avro = AvroSchemaUtil.convert(schema, "row");
    writer = InternalWriter.create(avro);
    reader = InternalReader.create(schema);
    reader.setSchema(avro);
  }

  void add(StructLike row) {
    int number = numberOf(row);
    try {
      encoded.reset();
      writer.write(row, encoder);
      encoder.flush();
      if (keys != null) {
        sorter.add(keys.of(number, row), encoded.toByteArray());
        return;
      }
      ByteArrayOutputStream block =
          blocks.computeIfAbsent(number, n -> new ByteArrayOutputStream());
      encoded.writeTo(block);
      bytesInBlocks += encoded.size();
      if (block.size() >= BLOCK_BYTES) {
        pass(number);
      } else if (bytesInBlocks > memoryBytes / 4) {
        List.copyOf(blocks.keySet()).forEach(this::pass);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void drainTo(Receiver next) {
    List.copyOf(blocks.keySet()).forEach(this::pass);
    BinaryDecoder decoder = null;
    try (CloseableIterator<SpillSorter.Keyed> sorted = sorter.sorted()) {
      while (sorted.hasNext()) {
        SpillSorter.Keyed block = sorted.next();
        StructLike home = partitions.get(ByteBuffer.wrap(block.key()).getInt());
        decoder = DecoderFactory.get().binaryDecoder(block.value(), decoder);
        for (int left = block.value().length; !decoder.isEnd(); ) {
          StructLike row = reader.read(null, decoder);
          int rest = decoder.inputStream().available();
          next.accept(home, row, left - rest);
          left = rest;
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private int numberOf(StructLike row) {
    partition.partition(row);
    Integer number = numbers.get(partition);
    if (number == null) {
      if (partitions.size() == TableWriter.MAX_PARTITIONS) {
        throw new DataException(
            String.format(
                Locale.ROOT,
                "The rows fall into more than %,d partitions, each of which takes a file",
                TableWriter.MAX_PARTITIONS),
            "Partition more coarsely, as with month(ts) or bucket(16, id), or load in parts.");
      }
      number = partitions.size();
      partitions.add(partition.copy());
      numbers.put(partitions.get(number), number);
    }
    return number;
  }

  private void pass(int number) {
    byte[] block = requireNonNull(blocks.remove(number)).toByteArray();
    bytesInBlocks -= block.length;
    sorter.add(ByteBuffer.allocate(Integer.BYTES).putInt(number).array(), block);
  }
}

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
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.avro.AvroSchemaUtil;
import org.apache.iceberg.avro.InternalReader;
import org.apache.iceberg.avro.InternalWriter;
import org.apache.iceberg.io.CloseableIterator;
import org.apache.iceberg.types.TypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Brings each partition's rows together, in a given order or else as they came. An open Parquet
 * file takes megabytes, so one for each partition would not fit in memory.
 */
final class Clustering {
  /** Unsorted rows are sorted in blocks, which takes a fraction of the time. */
  private static final int BLOCK_BYTES = 64 << 10;

  private final long memoryBytes;
  private final @Nullable StructLike knownPartition;
  private final PartitionKey partition;
  private final Map<PartitionKey, Integer> numbers = new HashMap<>();
  private final List<StructLike> partitions = new ArrayList<>();
  private final @Nullable RowOrder keys;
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

  Clustering(FileLayout layout, @Nullable RowOrder order, ScratchFolder scratch, long memoryBytes) {
    this.memoryBytes = memoryBytes;
    knownPartition = layout.partition();
    partition =
        new PartitionKey(
            knownPartition == null ? layout.spec() : PartitionSpec.unpartitioned(),
            layout.schema());
    keys = order;
    sorter = new SpillSorter(scratch, memoryBytes);

    // Under their own ids, Iceberg's reader would replace the values of the row lineage columns.
    Schema schema = TypeUtil.assignIncreasingFreshIds(layout.schema());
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
        sorter.add(keys.keyOf(number, row), encoded.toByteArray());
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
      PartitionKey copy = partition.copy();
      partitions.add(knownPartition == null ? copy : knownPartition);
      numbers.put(copy, number);
    }
    return number;
  }

  private void pass(int number) {
    byte[] block = requireNonNull(blocks.remove(number)).toByteArray();
    bytesInBlocks -= block.length;
    sorter.add(ByteBuffer.allocate(Integer.BYTES).putInt(number).array(), block);
  }
}

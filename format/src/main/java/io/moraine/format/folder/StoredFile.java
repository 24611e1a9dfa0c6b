package io.moraine.format.folder;

import io.moraine.format.rows.DataException;
import io.moraine.format.scan.ParquetFooter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;

/**
 * What an import keeps of a file's footer.
 *
 * @param stats of each primitive outside lists and maps, by its path
 * @param hasUnprovenTimes whether it may hold times that Spark and Iceberg read differently
 */
record StoredFile(
    Column columns,
    long rows,
    List<Long> splitOffsets,
    Map<List<String>, ColumnStats> stats,
    String digest,
    boolean hasUnprovenTimes) {

  private static final Set<CompressionCodecName> CODECS =
      Set.of(
          CompressionCodecName.UNCOMPRESSED,
          CompressionCodecName.SNAPPY,
          CompressionCodecName.GZIP,
          CompressionCodecName.ZSTD,
          CompressionCodecName.LZ4_RAW);

  /**
   * Throws {@link DataException} for what an Iceberg engine could not read rightly.
   *
   * @param columnsOf lets files of one schema share its columns
   */
  static StoredFile of(ParquetFooter footer, Function<MessageType, Column> columnsOf) {
    ParquetMetadata metadata = footer.metadata();
    Column columns = columnsOf.apply(footer.schema());
    Map<List<String>, List<ColumnChunkMetaData>> chunks = new HashMap<>();
    for (BlockMetaData group : metadata.getBlocks()) {
      for (ColumnChunkMetaData chunk : group.getColumns()) {
        if (chunk.isEncrypted()) {
          throw new DataException("it is encrypted");
        } else if (!CODECS.contains(chunk.getCodec())) {
          throw new DataException(
              "it is compressed with %s, which Moraine does not read".formatted(chunk.getCodec()));
        }
        chunks.computeIfAbsent(chunk.getPath().toList(), path -> new ArrayList<>()).add(chunk);
      }
    }
    Map<List<String>, ColumnStats> stats = new HashMap<>();
    leaves(columns, List.of())
        .forEach(
            leaf ->
                stats.put(
                    leaf.path,
                    ColumnStats.of(leaf.column.type(), chunks.getOrDefault(leaf.path, List.of()))));
    LegacyCalendar.check(metadata.getFileMetaData(), chunks);
    return new StoredFile(
        columns,
        metadata.getBlocks().stream().mapToLong(BlockMetaData::getRowCount).sum(),
        ParquetUtil.getSplitOffsets(metadata).stream().filter(at -> at > 0).distinct().toList(),
        stats,
        footer.digest(),
        LegacyCalendar.hasInt96(metadata.getFileMetaData()));
  }

  private record Leaf(List<String> path, Column column) {}

  private static Stream<Leaf> leaves(Column struct, List<String> path) {
    return struct.children().stream()
        .flatMap(
            child -> {
              List<String> inner = pathOf(path, child);
              return switch (child.kind()) {
                case PRIMITIVE -> Stream.of(new Leaf(inner, child));
                case STRUCT -> leaves(child, inner);
                default -> Stream.empty();
              };
            });
  }

  static List<String> pathOf(List<String> parent, Column child) {
    return Stream.concat(parent.stream(), Stream.of(child.name())).toList();
  }
}

package io.moraine.format.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.moraine.format.rows.DataException;
import io.moraine.format.spill.ScratchFolder;
import io.moraine.format.value.BadValue;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.function.LongConsumer;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.parquet.ParquetValueReader;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.LocalInputFile;
import org.jspecify.annotations.Nullable;

/** A Parquet file, read by its columns' names. Any field ids in it belong to some other table. */
final class ParquetSource implements Source {
  private final Origin origin;
  private final Path path;

  ParquetSource(Origin origin, ScratchFolder scratch) {
    this.origin = origin;
    try {
      path = origin.isGzip() ? scratch.newPath(".parquet") : origin.path();
      if (!path.equals(origin.path())) {
        try (InputStream in = origin.open(read -> {})) {
          Files.copy(in, path);
        }
      }
    } catch (IOException e) {
      throw origin.unreadable(e);
    }
  }

  @Override
  public Origin origin() {
    return origin;
  }

  @Override
  public Survey survey(long rows, LongConsumer onBytes) {
    try (ParquetFileReader file = open()) {
      onBytes.accept(origin.bytes());
      return new Survey(Shape.of(columnsOf(file).type()), true, false);
    } catch (IOException e) {
      throw damaged(e);
    }
  }

  @Override
  public void read(Visitor visitor, LongConsumer onBytes) {
    long number = 0;
    try (ParquetFileReader file = open()) {
      ParquetColumns columns = columnsOf(file);
      ParquetValueReader<Record> reader = decoding(columns::newReader);
      long total = file.getRecordCount();
      long reported = 0;
      for (var group : file.getRowGroups()) {
        if (group.getRowCount() == 0) {
          file.skipNextRowGroup();
          continue;
        }
        try (PageReadStore pages = decoding(file::readNextRowGroup)) {
          decoding(Executors.callable(() -> reader.setPageSource(columns.pagesOf(pages))));
          for (long left = group.getRowCount(); left > 0; left--) {
            number++;
            Object row = decoding(() -> columns.corrected(reader.read(null)));
            visitor.tree(row, roughBytes(row));
            if (number % 4096 == 0 || number == total) {
              long done = (long) ((double) origin.bytes() * number / total);
              onBytes.accept(done - reported);
              reported = done;
            }
          }
        }
      }
    } catch (BadValue e) {
      throw e.at(origin.name() + ", row " + number);
    } catch (IOException e) {
      throw damaged(e);
    }
  }

  @Override
  public List<String> notes() {
    return List.of();
  }

  /** The file's own sizes will not do: a dictionary stores a long value once for many rows. */
  private static long roughBytes(@Nullable Object value) {
    long bytes = Long.BYTES;
    if (value instanceof String text) {
      bytes += text.length();
    } else if (value instanceof Record struct) {
      for (int i = 0; i < struct.size(); i++) {
        bytes += roughBytes(struct.get(i));
      }
    } else if (value instanceof ByteBuffer buffer) {
      bytes += buffer.remaining();
    } else if (value instanceof Collection<?> items) {
      bytes += items.stream().mapToLong(ParquetSource::roughBytes).sum();
    } else if (value instanceof Map<?, ?> entries) {
      bytes += roughBytes(entries.keySet()) + roughBytes(entries.values());
    }
    return bytes;
  }

  private ParquetColumns columnsOf(ParquetFileReader file) {
    try {
      return new ParquetColumns(file.getFileMetaData().getSchema());
    } catch (BadValue e) {
      throw e.at(origin.name());
    }
  }

  private ParquetFileReader open() throws IOException {
    try (var in = new RandomAccessFile(path.toFile(), "r")) {
      byte[] end = new byte[4];
      in.seek(in.length() - end.length);
      in.readFully(end);
      if (in.length() < 3L * end.length || !new String(end, UTF_8).equals("PAR1")) {
        throw new DataException(
            origin.name() + " is cut short: it starts as Parquet, but has no footer",
            "Copy or export it again.");
      }
    }
    var options =
        ParquetReadOptions.builder(new PlainParquetConfiguration())
            .usePageChecksumVerification()
            .build();
    return decoding(() -> ParquetFileReader.open(new LocalInputFile(path), options));
  }

  /** Damaged bytes surface as exceptions of any type, and a missing codec as an error. */
  private <T> T decoding(Callable<T> work) {
    try {
      return work.call();
    } catch (BadValue e) {
      throw e;
    } catch (Exception | LinkageError e) {
      throw damaged(e);
    }
  }

  private DataException damaged(Throwable failure) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    if (root instanceof ClassNotFoundException) {
      return new DataException(
          "%s is compressed with a codec that Moraine lacks (%s)"
              .formatted(origin.name(), root.getMessage()),
          "Export it with Zstandard, Snappy or gzip.");
    }
    return new DataException(
        "%s cannot be read as Parquet: %s"
            .formatted(origin.name(), requireNonNullElse(root.getMessage(), root.toString())),
        "It is damaged, or uses a feature that is not read here.");
  }
}

package io.moraine.format.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.moraine.format.ddl.TableLayout;
import io.moraine.format.ddl.TypeText;
import io.moraine.format.input.Origins;
import io.moraine.format.input.ReadOptions;
import io.moraine.format.load.LoadRequest.ExtraColumns;
import io.moraine.format.load.LoadRequest.Mode;
import io.moraine.format.load.LoadRequest.WhenEmpty;
import io.moraine.format.rows.DataException;
import io.moraine.format.scan.Values;
import io.moraine.format.spill.ScratchFolder;
import io.moraine.format.value.DateOrder;
import io.moraine.format.value.DecimalMark;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.inmemory.InMemoryCatalog;

/** Loads files into one table of Iceberg's own catalog, and reads it with Iceberg's own reader. */
final class Loads {
  static final TableIdentifier NAME = TableIdentifier.of("shop", "orders");

  final InMemoryCatalog catalog = new InMemoryCatalog();
  Mode mode = Mode.APPEND;
  ExtraColumns extra = ExtraColumns.REFUSE;
  WhenEmpty whenEmpty = WhenEmpty.REFUSE;
  List<String> partitionBy = List.of();
  List<String> sortBy = List.of();
  List<String> key = List.of();
  Map<String, String> properties = Map.of();
  Map<String, String> types = Map.of();
  Charset encoding;
  Integer headerLine;
  Integer firstLine;
  Integer footerRows;
  List<String> columns = List.of();
  List<String> nulls = List.of();
  DecimalMark mark;
  DateOrder order;
  ZoneId zone;
  Set<ReadOptions.Flag> flags = Set.of();
  int sampleRows = 1000;
  long memoryBytes = 64 << 20;
  Progress progress = (stage, share, rows) -> {};

  private final Path folder;

  Loads(Path folder) {
    this.folder = folder;
    catalog.initialize("test", Map.of());
    catalog.createNamespace(NAME.namespace());
  }

  LoadResult load(String text) {
    return load(write("in.csv", text.getBytes(UTF_8)));
  }

  LoadResult loadJson(String text) {
    return load(write("in.json", text.replace('\'', '"').getBytes(UTF_8)));
  }

  LoadResult load(Path... files) {
    var reading =
        new ReadOptions(
            null,
            encoding,
            null,
            headerLine,
            columns,
            firstLine,
            footerRows,
            nulls,
            mark,
            order,
            zone,
            flags);
    var request =
        new LoadRequest(
            mode,
            extra,
            whenEmpty,
            new TableLayout(partitionBy, sortBy, key, properties),
            types,
            reading);
    try (var scratch = new ScratchFolder(folder)) {
      return new Loader(
              catalog, NAME, request, scratch, new Loader.Budget(memoryBytes, sampleRows), progress)
          .load(
              Origins.of(
                  Stream.of(files).map(Path::toString).toList(),
                  InputStream.nullInputStream(),
                  scratch,
                  note -> {}));
    }
  }

  /** The message and hint of a load that must fail and commit nothing. */
  String refusal(Runnable load) {
    Optional<Snapshot> before = snapshot();
    var failure = catchThrowableOfType(DataException.class, load::run);
    assertThat(failure).as("the refusal").isNotNull();
    assertThat(snapshot()).isEqualTo(before);
    return (failure.getMessage() + " | " + failure.hint()).replace(folder + "/", "");
  }

  String refusal(String text) {
    return refusal(() -> load(text));
  }

  Path write(String name, byte[] content) {
    try {
      Path file = folder.resolve(name);
      Files.createDirectories(file.getParent());
      return Files.write(file, content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Takes columns as in {@code id: long, name: string}. */
  Loads create(String fields) {
    var struct = TypeText.parse("struct<" + fields + ">").asStructType();
    var layout = new TableLayout(partitionBy, sortBy, key, properties);
    Schema schema = layout.schema(new Schema(struct.fields()));
    catalog
        .buildTable(NAME, schema)
        .withPartitionSpec(layout.spec(schema))
        .withProperties(properties)
        .create();
    return this;
  }

  Table table() {
    return catalog.loadTable(NAME);
  }

  String schema() {
    return TypeNames.of(table().schema().asStruct()).replaceAll("^struct<|>$", "");
  }

  List<Record> records() {
    List<Record> records = new ArrayList<>();
    try (var rows = IcebergGenerics.read(table()).build()) {
      rows.forEach(records::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return records;
  }

  /** Each row's values, with bars between them. */
  List<String> rows() {
    return records().stream()
        .map(
            row ->
                IntStream.range(0, row.size())
                    .mapToObj(
                        i ->
                            row.get(i) == null
                                ? "null"
                                : Values.text(row.get(i)).replace('"', '\''))
                    .collect(Collectors.joining("|")))
        .toList();
  }

  static byte[] gzip(byte[] content) {
    var packed = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(packed)) {
      out.write(content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return packed.toByteArray();
  }

  private Optional<Snapshot> snapshot() {
    return catalog.tableExists(NAME)
        ? Optional.ofNullable(table().currentSnapshot())
        : Optional.empty();
  }
}

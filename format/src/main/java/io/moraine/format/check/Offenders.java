package io.moraine.format.check;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.moraine.format.scan.Values;
import io.moraine.format.storage.WarehouseException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Counts the rows that break a check, and fetches the first few again as samples. */
final class Offenders {
  static final int MAX_SAMPLES = 10;
  private static final int MAX_CELL_CHARS = 200;

  private record Spot(Listed file, long position) {}

  private final Rows rows;
  private final List<Spot> spots = new ArrayList<>();
  private long count;

  Offenders(Rows rows) {
    this.rows = rows;
  }

  void add(Listed file, long position) {
    count++;
    if (wantsSamples()) {
      spots.add(new Spot(file, position));
    }
  }

  void addUnseen(long more) {
    count += more;
  }

  boolean wantsSamples() {
    return spots.size() < MAX_SAMPLES;
  }

  /** The fault completes a sentence such as "3 rows have". */
  Finding finding(String fault, String method) {
    return finding("%s %s (%s)".formatted(Wording.rowsHave(count), fault, method));
  }

  /** The count stands even if the samples cannot be had. */
  Finding finding(String message) {
    if (count == 0) {
      return Finding.pass(message);
    }
    try {
      List<Types.NestedField> columns = affordableColumns();
      return new Finding(
          false,
          count,
          message,
          columns.stream().map(Types.NestedField::name).toList(),
          samples(Rows.lenient(columns)));
    } catch (RuntimeException e) {
      String excuse = "%s. There are no samples. %s".formatted(message, Wording.reasonOf(e));
      return new Finding(false, count, excuse, List.of(), List.of());
    }
  }

  /** In the table's order. */
  private List<Types.NestedField> affordableColumns() {
    long free = rows.version().meter().freeBytes();
    List<Types.NestedField> columns = new ArrayList<>(rows.checked());
    for (Types.NestedField column : rows.shown().subList(columns.size(), rows.shown().size())) {
      columns.add(column);
      if (spots.stream().anyMatch(spot -> spot.file.bytesToRead(columns) > free)) {
        columns.remove(column);
      }
    }
    return rows.version().table().schema().columns().stream().filter(columns::contains).toList();
  }

  private List<List<JsonNode>> samples(Schema schema) {
    Map<Spot, List<JsonNode>> found = new HashMap<>();
    for (Listed file : spots.stream().map(Spot::file).distinct().toList()) {
      Set<Long> wanted = new HashSet<>();
      spots.stream().filter(spot -> spot.file.equals(file)).forEach(s -> wanted.add(s.position));
      try (CloseableIterable<Record> all = rows.open(file.task(), schema)) {
        Iterator<Record> next = all.iterator();
        for (long position = 0; !wanted.isEmpty(); position++) {
          rows.version().meter().tick();
          Record row = next.next();
          if (wanted.remove(position)) {
            found.put(
                new Spot(file, position),
                IntStream.range(0, row.size()).mapToObj(at -> cell(row.get(at))).toList());
          }
        }
      } catch (IOException e) {
        throw new WarehouseException("read", file.task().file().location(), e);
      }
    }
    return spots.stream().map(spot -> requireNonNull(found.get(spot))).toList();
  }

  private static JsonNode cell(@Nullable Object value) {
    String text = value == null ? "" : Values.text(value);
    if (text.codePointCount(0, text.length()) <= MAX_CELL_CHARS) {
      return Values.apiJson(value);
    }
    return TextNode.valueOf(text.substring(0, text.offsetByCodePoints(0, MAX_CELL_CHARS)) + "...");
  }
}

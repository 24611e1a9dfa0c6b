package io.moraine.format.check;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.UnknownTransform;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/** Rules out files that cannot hold any of some keys. Add all keys before asking. */
final class KeyFilter {
  private static final int MAX_VALUES = 50_000;
  private static final int VALUE_BYTES = 128;

  /** The values of one column of the keys: all of them while they are few, and else their span. */
  private static final class Seen {
    private final NavigableSet<Object> values = new TreeSet<>(Scalars::compare);
    private long bytes;
    private boolean isSpan;
  }

  private final Columns target;
  private final TableMetadata table;
  private final long bytesPerColumn;
  private final List<Seen> seen;
  private final Map<PartitionField, Optional<Set<Object>>> partitions = new HashMap<>();

  /** The target is the columns, in the table, among whose values the keys are sought. */
  KeyFilter(Columns target, TableMetadata table, long memoryBytes) {
    this.target = target;
    this.table = table;
    bytesPerColumn = memoryBytes / target.size();
    seen = Stream.generate(Seen::new).limit(target.size()).toList();
  }

  void add(int column, Object value, int valueBytes) {
    Seen own = seen.get(column);
    if (!own.values.add(value)) {
      return;
    }
    own.bytes += VALUE_BYTES + 2L * valueBytes;
    own.isSpan |= own.values.size() > MAX_VALUES || own.bytes > bytesPerColumn;
    while (own.isSpan && own.values.size() > 2) {
      own.values.remove(own.values.higher(own.values.first()));
    }
  }

  boolean mayMatch(DataFile file, List<Statistics> statistics) {
    List<PartitionField> fields = table.spec(file.specId()).fields();
    for (int column = 0; column < seen.size(); column++) {
      Seen own = seen.get(column);
      Statistics.Span span = statistics.get(column).span();
      if (statistics.get(column).hasOnlyNulls() || (span != null && !overlaps(own, span))) {
        return false;
      }
      Column source = target.get(column);
      for (int at = 0; at < fields.size(); at++) {
        Object partition = file.partition().get(at, Object.class);
        if (fields.get(at).sourceId() == source.id()
            && partition != null
            && partitions
                .computeIfAbsent(fields.get(at), field -> partitionsOf(own, field, source.type()))
                .filter(possible -> !possible.contains(partition))
                .isPresent()) {
          return false;
        }
      }
    }
    return true;
  }

  private static boolean overlaps(Seen own, Statistics.Span span) {
    Object next = own.values.ceiling(span.lower());
    return next != null
        && Scalars.compare(own.isSpan ? own.values.first() : next, span.upper()) <= 0;
  }

  /** The partitions that the values fall into, where that is certain. */
  @SuppressWarnings("unchecked")
  private static Optional<Set<Object>> partitionsOf(Seen own, PartitionField field, Type type) {
    var transform = (Transform<Object, Object>) field.transform();
    if (own.isSpan
        || transform.isIdentity()
        || transform.isVoid()
        || transform instanceof UnknownTransform
        || !transform.canTransform(type)) {
      return Optional.empty();
    }
    Function<Object, Object> apply = transform.bind(type);
    Set<Object> partitions = new TreeSet<>(KeyFilter::comparePartitions);
    for (Object value : own.values) {
      Object stored = stored(value, type);
      // Old writers put times before 1970 one partition off, and truncating an int can overflow.
      if (stored == null
          || (transform.preservesOrder() && stored instanceof Number n && n.doubleValue() < 0)) {
        return Optional.empty();
      }
      partitions.add(apply.apply(stored));
    }
    return Optional.of(partitions);
  }

  private static int comparePartitions(Object left, Object right) {
    return left instanceof CharSequence
        ? Scalars.compare(left.toString(), right.toString())
        : Scalars.compare(left, right);
  }

  /** The value as a transform of this type takes it, or null where that is not simple. */
  private static @Nullable Object stored(Object value, Type type) {
    if (Scalars.isWhole(value)) {
      long number = ((Number) value).longValue();
      return switch (type.typeId()) {
        case LONG -> (Object) number;
        case INTEGER -> number == (int) number ? (Object) (int) number : null;
        default -> null;
      };
    }
    return switch (type.typeId()) {
      case STRING, UUID -> value;
      case DECIMAL ->
          ((BigDecimal) value).scale() == ((Types.DecimalType) type).scale() ? value : null;
      case DATE -> DateTimeUtil.daysFromDate((LocalDate) value);
      case TIMESTAMP -> DateTimeUtil.microsFromInstant(Scalars.instant(value));
      default -> null;
    };
  }
}

package io.moraine.server.demo;

import static org.apache.iceberg.types.Types.NestedField.required;

import java.util.Locale;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;

/** The demo's tables. Each is partitioned by day, so that a day's rows can be replaced as one. */
enum SalesTable {
  CUSTOMERS(
      required(2, "customer_id", Types.LongType.get()),
      required(3, "country", Types.StringType.get())),
  ORDERS(
      required(2, "order_id", Types.LongType.get()),
      required(3, "customer_id", Types.LongType.get()),
      required(4, "amount", Types.DecimalType.of(12, 2))),
  DAILY_REVENUE(required(2, "revenue", Types.DecimalType.of(12, 2)));

  static final Namespace NAMESPACE = Namespace.of("sales");
  static final String DAY = "day";

  @SuppressWarnings("ImmutableEnumChecker") // A schema only caches look-ups.
  private final Schema schema;

  SalesTable(Types.NestedField... columns) {
    schema =
        new Schema(
            Stream.concat(Stream.of(required(1, DAY, Types.DateType.get())), Stream.of(columns))
                .toList());
  }

  TableIdentifier identifier() {
    return TableIdentifier.of(NAMESPACE, name().toLowerCase(Locale.ROOT));
  }

  Schema schema() {
    return schema;
  }

  PartitionSpec partitioning() {
    return PartitionSpec.builderFor(schema).identity(DAY).build();
  }

  /** A row, from its values in the order of the columns. */
  Record row(Object... values) {
    Record row = GenericRecord.create(schema);
    for (int column = 0; column < values.length; column++) {
      row.set(column, values[column]);
    }
    return row;
  }
}

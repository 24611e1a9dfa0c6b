package io.moraine.format.load;

import io.moraine.format.input.ColumnNames;
import io.moraine.format.input.Shape;
import io.moraine.format.load.Conversions.Conversion;
import io.moraine.format.value.BadValue;
import io.moraine.format.write.Row;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Puts the fields of an object where a struct, or a table's row, has them. */
final class StructConversion implements Conversion {
  private final Conversions conversions;
  private final Shape shape;
  private final Types.StructType type;
  private final ColumnNames names;
  private final Map<String, Optional<Slot>> slots = new HashMap<>();
  private final @Nullable Object[] defaults;
  private final int[] required;

  /** Where a field goes, and how. */
  record Slot(int position, Types.NestedField field, Conversion conversion) {
    @Nullable Object convert(@Nullable Object value) {
      return Conversions.convert(value, conversion, field);
    }
  }

  /** Throws {@link BadValue} if a field that the shape has is ambiguous. */
  StructConversion(Conversions conversions, Shape shape, Types.StructType type) {
    this.conversions = conversions;
    this.shape = shape;
    this.type = type;
    List<Types.NestedField> fields = type.fields();
    names = new ColumnNames(fields.stream().map(Types.NestedField::name).toList());
    defaults = fields.stream().map(Types.NestedField::writeDefault).toArray();
    required = IntStream.range(0, fields.size()).filter(i -> fields.get(i).isRequired()).toArray();
    shape.fields().keySet().forEach(this::slotOf);
  }

  /** Empty for a field that is left out. */
  Optional<Slot> slotOf(String name) {
    return slots.computeIfAbsent(name, this::newSlot);
  }

  /** Gives every row this value, as if each had the field. */
  void setForAll(String name, @Nullable Object value) {
    slotOf(name).ifPresent(slot -> defaults[slot.position] = slot.convert(value));
  }

  /** The value of a column that a row does not have. */
  @Nullable Object defaultOf(int position) {
    return defaults[position];
  }

  private Row finish(@Nullable Object[] values) {
    for (int position : required) {
      if (values[position] == null) {
        throw Conversions.missing().inside(type.fields().get(position).name());
      }
    }
    return new Row(values);
  }

  @Override
  public Row apply(Object value) {
    @Nullable Object[] values = defaults.clone();
    boolean[] isSet = new boolean[values.length];
    if (value instanceof Map<?, ?> object) {
      object.forEach((name, inner) -> set(name.toString(), inner, values, isSet));
    } else if (value instanceof Record record) {
      List<Types.NestedField> fields = record.struct().fields();
      for (int i = 0; i < fields.size(); i++) {
        set(fields.get(i).name(), record.get(i), values, isSet);
      }
    } else {
      throw Conversions.misshapen(value, "an object");
    }
    return finish(values);
  }

  static BadValue givenTwice(Slot slot) {
    return new BadValue(
            "two of the file's columns have this name, but for case or spaces",
            "Rename one of them.")
        .inside(slot.field.name());
  }

  private void set(
      String name, @Nullable Object value, @Nullable Object[] values, boolean[] isSet) {
    Slot slot = slotOf(name).orElse(null);
    if (slot != null) {
      if (isSet[slot.position]) {
        throw givenTwice(slot);
      }
      isSet[slot.position] = true;
      values[slot.position] = slot.convert(value);
    }
  }

  private Optional<Slot> newSlot(String name) {
    Optional<Types.NestedField> field = names.find(name).map(type::field);
    try {
      if (field.isEmpty() && !conversions.ignoresExtraColumns()) {
        throw Conversions.unknownColumn();
      }
      Shape inner = shape.fields().getOrDefault(name, new Shape());
      return field.map(
          found ->
              new Slot(type.fields().indexOf(found), found, conversions.of(inner, found.type())));
    } catch (BadValue e) {
      throw e.inside(field.map(Types.NestedField::name).orElse(name));
    }
  }
}

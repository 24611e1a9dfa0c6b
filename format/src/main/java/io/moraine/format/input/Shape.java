package io.moraine.format.input;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.moraine.format.value.BadValue;
import io.moraine.format.value.Profile;
import io.moraine.format.value.Times;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** What one file holds in a column, in a field nested in one, or in whole rows. */
public final class Shape {
  /** An object with more keys is a map, whose keys are data. */
  public static final int MAX_FIELDS = 5000;

  private final Map<String, Shape> fields = new LinkedHashMap<>();
  private @Nullable Profile scalars;
  private @Nullable Shape element;
  private @Nullable Type declared;
  private boolean isObject;
  private boolean isText;
  private boolean hasTooManyFields;

  /** The shape of a type. That of a map has the fields "key" and "value". */
  static Shape of(Type type) {
    Shape shape = new Shape();
    if (type.isListType()) {
      shape.element = of(type.asListType().elementType());
    } else if (type.isNestedType()) {
      shape.isObject = type.isStructType();
      type.asNestedType()
          .fields()
          .forEach(field -> shape.fields.put(field.name(), of(field.type())));
    }
    shape.declared = type.typeId() == Type.TypeID.UNKNOWN ? null : type;
    return shape;
  }

  public Map<String, Shape> fields() {
    return Collections.unmodifiableMap(fields);
  }

  /** Adds the field if it is new. */
  public Shape field(String name) {
    isObject = true;
    return fields.computeIfAbsent(name, unseen -> new Shape());
  }

  public Profile scalars() {
    if (scalars == null) {
      scalars = new Profile();
    }
    return scalars;
  }

  /** An object with only some of these fields. */
  public Shape only(Set<String> names) {
    Shape part = new Shape();
    part.hasTooManyFields = hasTooManyFields;
    part.fields.putAll(fields);
    part.fields.keySet().retainAll(names);
    return part;
  }

  /** What its values hold, if it is taken for a map. */
  public List<Shape> mapValues() {
    return declared != null && declared.isMapType()
        ? List.of(requireNonNull(fields.get("value")))
        : List.copyOf(fields.values());
  }

  /** Whether it is a field of delimited text, in which anything nested is spelled as JSON. */
  public boolean isText() {
    return isText;
  }

  Profile addTextField(String name) {
    Shape field = field(name);
    field.isText = true;
    return field.scalars();
  }

  public boolean hasLocalTimes() {
    return declared == null
        ? scalars != null && scalars.hasLocalTimes()
        : Times.holdsDates(declared) && !Times.hasZone(declared);
  }

  public Optional<Shape> element() {
    return Optional.ofNullable(element);
  }

  /** The type, in a format that has types. */
  public Optional<Type> declared() {
    return Optional.ofNullable(declared);
  }

  public boolean isObject() {
    return isObject;
  }

  public boolean hasScalars() {
    return scalars != null && !scalars.isEmpty();
  }

  public boolean hasTooManyFields() {
    return hasTooManyFields;
  }

  void addJson(@Nullable Object value, long line) {
    if (value instanceof String text) {
      scalars().addString(text, line);
    } else if (value instanceof JsonTrees.Numeral number) {
      scalars().addNumber(number.text(), line);
    } else if (value instanceof Boolean truth) {
      scalars().addBoolean(truth.toString(), line);
    } else if (value instanceof List<?> items) {
      element = requireNonNullElse(element, new Shape());
      for (Object item : items) {
        element.addJson(item, line);
      }
    } else if (value instanceof Map<?, ?> object) {
      isObject = true;
      object.forEach((key, inner) -> addJsonField((String) key, inner, line));
    }
  }

  private void addJsonField(String name, @Nullable Object value, long line) {
    if (fields.size() >= MAX_FIELDS && !fields.containsKey(name)) {
      hasTooManyFields = true;
      return;
    }
    try {
      field(name).addJson(value, line);
    } catch (BadValue e) {
      throw e.inside(name);
    }
  }
}

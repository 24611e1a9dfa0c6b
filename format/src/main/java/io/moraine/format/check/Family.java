package io.moraine.format.check;

import io.moraine.format.scan.GenericValues;
import java.util.UUID;
import org.apache.iceberg.types.Type;

/** Types whose values can be compared with each other. */
enum Family {
  BOOLEAN,
  EXACT,
  FLOATING,
  TEXT,
  BYTES,
  UUID,
  DATE,
  TIME,
  LOCAL_TIMESTAMP,
  INSTANT,
  /** Not even with themselves. */
  NONE;

  static Family of(Type type) {
    return switch (type.typeId()) {
      case BOOLEAN -> BOOLEAN;
      case INTEGER, LONG, DECIMAL -> EXACT;
      case FLOAT, DOUBLE -> FLOATING;
      case STRING -> TEXT;
      case BINARY, FIXED -> BYTES;
      case UUID -> UUID;
      case DATE -> DATE;
      case TIME -> TIME;
      case TIMESTAMP, TIMESTAMP_NANO -> GenericValues.hasZone(type) ? INSTANT : LOCAL_TIMESTAMP;
      default -> NONE;
    };
  }
}

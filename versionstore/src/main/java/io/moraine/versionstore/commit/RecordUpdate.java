package io.moraine.versionstore.commit;

import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.storage.Expectation;
import io.moraine.versionstore.storage.Space;
import io.moraine.versionstore.storage.Write;
import org.jspecify.annotations.Nullable;

/** Replaces a record outside the tree in the same step as a commit. Null stands for absence. */
public record RecordUpdate(Bytes key, @Nullable Bytes expected, @Nullable Bytes value) {
  /** Changes nothing, and only requires that the record has this value. */
  public static RecordUpdate guard(Bytes key, @Nullable Bytes value) {
    return new RecordUpdate(key, value, value);
  }

  public Expectation toExpectation() {
    return new Expectation(Space.RECORDS, key, expected);
  }

  public Write toWrite() {
    return new Write(Space.RECORDS, key, value);
  }
}

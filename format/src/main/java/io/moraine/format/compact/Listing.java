package io.moraine.format.compact;

import static java.util.Objects.requireNonNullElse;

import io.moraine.format.diff.FileId;
import org.apache.iceberg.ContentFile;
import org.jspecify.annotations.Nullable;

/**
 * A file as a table lists it. Under other numbers, other deletes apply or its rows have other ids.
 */
record Listing(FileId id, int specId, long sequenceNumber, @Nullable Long firstRowId) {
  static Listing of(ContentFile<?> file) {
    return new Listing(
        FileId.of(file),
        file.specId(),
        requireNonNullElse(file.dataSequenceNumber(), 0L),
        file.firstRowId());
  }
}

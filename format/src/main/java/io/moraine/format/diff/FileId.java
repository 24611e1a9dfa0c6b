package io.moraine.format.diff;

import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;

/** A file's identity in a table. Several deletion vectors share one path, at different offsets. */
public record FileId(String location, long offset) {
  private static final long WHOLE_FILE = -1;

  public static FileId ofData(String location) {
    return new FileId(location, WHOLE_FILE);
  }

  public static FileId of(ContentFile<?> file) {
    Long offset = file instanceof DeleteFile deletes ? deletes.contentOffset() : null;
    return new FileId(file.location(), offset == null ? WHOLE_FILE : offset);
  }
}

package io.moraine.format.storage;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** Gives the {@link FileIO} through which the catalog reads and writes on a table's behalf. */
public record TableFiles(FileIO io, Reach reach) {
  /** Where a table's manifests may point. */
  public enum Reach {
    /** Wherever the server may read. */
    ANYWHERE,
    /** Into its {@link TableFolders} only. */
    OWN_FOLDERS
  }

  /** For work on these versions together; an absent one may be null. */
  public FileIO of(@Nullable TableMetadata... versions) {
    return reach == Reach.ANYWHERE
        ? io
        : new Confined(
            io,
            Stream.of(versions).filter(Objects::nonNull).map(TableFolders::of).distinct().toList());
  }

  @SuppressWarnings("serial") // FileIO is serializable for engines; this one serves one request.
  private static final class Confined extends ForwardingFileIO {
    private final FileIO io;
    private final List<TableFolders> folders;

    Confined(FileIO io, List<TableFolders> folders) {
      this.io = io;
      this.folders = folders;
    }

    @Override
    protected FileIO ioFor(String location) {
      if (folders.stream().noneMatch(some -> some.contains(location))) {
        throw new LocationRefusedException(
            location,
            "it is outside the table's folders. A table property %sNAME=FOLDER adds one"
                .formatted(TableFolders.INHERITED_PREFIX));
      }
      return io;
    }
  }
}

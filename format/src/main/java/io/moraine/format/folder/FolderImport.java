package io.moraine.format.folder;

import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;

/** Makes a table of a source's files, or brings it up to date with them, in one commit. */
public final class FolderImport {
  static final String START_OVER = "Import the source under another name.";
  private static final int MAX_ATTEMPTS = 10;

  /** Is told how far an import is, from any thread. */
  public interface Progress {
    void footersRead(int done, int total);

    void committing();
  }

  private FolderImport() {}

  /**
   * Throws {@link RefusedFilesException}, {@link io.moraine.format.rows.DataException}, or {@link
   * CommitFailedException} if it kept losing to other writers.
   */
  public static ImportResult run(
      Catalog catalog,
      TableIdentifier name,
      SourceTable source,
      ImportRequest request,
      Progress progress) {
    var footers = new Footers(source.folder(), progress);
    for (int attempt = 1; ; attempt++) {
      try {
        return new Attempt(source, request, footers, ImportTarget.open(catalog, name))
            .run(progress);
      } catch (CommitFailedException | AlreadyExistsException e) {
        // What the other writer did may change what there is to import, so all is decided again.
        if (attempt == MAX_ATTEMPTS) {
          throw e;
        }
      }
    }
  }
}

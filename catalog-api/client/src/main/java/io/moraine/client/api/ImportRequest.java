package io.moraine.client.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes in entries of another catalog as one commit on the branch {@code target}.
 *
 * @param source names that catalog, the same way in each run and without secrets
 * @param sourceCommit if that catalog has commits: the entries are all that this one changed, and
 *     it gets a commit here even if they change nothing
 * @param leftOut names that the source has and the entries lack, which are not taken for renamed
 * @param overwrite whether the source's version replaces one that was changed here, and another
 *     table that has its name
 */
public record ImportRequest(
    String target,
    String source,
    List<ImportEntry> entries,
    @Nullable String sourceCommit,
    @Nullable List<String> leftOut,
    @Nullable Boolean dryRun,
    @Nullable Boolean overwrite,
    @Nullable String message) {

  public static ImportRequest of(String target, String source, List<ImportEntry> entries) {
    return new ImportRequest(target, source, entries, null, null, null, null, null);
  }

  public ImportRequest asDryRun() {
    return new ImportRequest(
        target, source, entries, sourceCommit, leftOut, true, overwrite, message);
  }

  public ImportRequest overwriting() {
    return new ImportRequest(target, source, entries, sourceCommit, leftOut, dryRun, true, message);
  }

  public ImportRequest withSourceCommit(String id) {
    return new ImportRequest(target, source, entries, id, leftOut, dryRun, overwrite, message);
  }

  public ImportRequest leavingOut(List<String> names) {
    return new ImportRequest(
        target, source, entries, sourceCommit, names, dryRun, overwrite, message);
  }

  public ImportRequest withMessage(@Nullable String text) {
    return new ImportRequest(
        target, source, entries, sourceCommit, leftOut, dryRun, overwrite, text);
  }
}

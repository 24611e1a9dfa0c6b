package io.moraine.core.upkeep;

import io.moraine.format.compact.Compaction;
import io.moraine.versionstore.encoding.Hash;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a compaction did. In a dry run, what it would add and the manifests after are estimates.
 *
 * @param commit null if there was nothing to do, or in a dry run
 * @param warnings what was left as it was, and why
 */
public record CompactResult(
    @Nullable Hash commit,
    long rewrittenFiles,
    long rewrittenBytes,
    long addedFiles,
    long addedBytes,
    long removedDeleteFiles,
    long manifestsBefore,
    long manifestsAfter,
    List<String> warnings) {
  public CompactResult {
    warnings = List.copyOf(warnings);
  }

  static CompactResult of(@Nullable Hash commit, Compaction.Figures figures) {
    return new CompactResult(
        commit,
        figures.rewrittenFiles(),
        figures.rewrittenBytes(),
        figures.addedFiles(),
        figures.addedBytes(),
        figures.removedDeleteFiles(),
        figures.manifestsBefore(),
        figures.manifestsAfter(),
        figures.warnings());
  }
}

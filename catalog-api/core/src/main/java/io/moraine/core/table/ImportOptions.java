package io.moraine.core.table;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How an import treats what is there.
 *
 * @param source names the other catalog, the same way in each run
 * @param sourceCommit if the source has commits: the items are all that this one changed, and it
 *     gets a commit here even if they change nothing
 * @param leftOut names that the source has and the items lack; they are recorded with its commit
 * @param overwrites whether the source's version replaces one that was changed here, and another
 *     table that has its name
 */
public record ImportOptions(
    String source, @Nullable String sourceCommit, List<String> leftOut, boolean overwrites) {}

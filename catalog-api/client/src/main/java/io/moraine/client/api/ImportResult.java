package io.moraine.client.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an import did, or in a dry run would do.
 *
 * @param entries one for each of the request's, in their order
 * @param commit absent in a dry run, and if there was nothing to change
 */
public record ImportResult(List<ImportedEntry> entries, @Nullable Commit commit) {}

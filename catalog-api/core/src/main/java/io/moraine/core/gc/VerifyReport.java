package io.moraine.core.gc;

import java.util.List;

/**
 * What was checked, and what is wrong.
 *
 * @param objects tree nodes and commits whose hashes were checked
 * @param problems the first of them
 */
public record VerifyReport(
    long objects, long revisions, long files, long problemCount, List<String> problems) {}

package io.moraine.client.api;

import java.util.List;

/**
 * What a verification checked and found.
 *
 * @param problems the first 100
 */
public record VerifyResult(
    long objects, long revisions, long files, long problemCount, List<String> problems) {}

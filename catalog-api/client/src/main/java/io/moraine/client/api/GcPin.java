package io.moraine.client.api;

/**
 * What a ref keeps beyond the default branch's current state.
 *
 * @param reason {@code head}, {@code history}, {@code unmerged}, {@code deleted} or {@code preview}
 */
public record GcPin(String ref, String reason, long files, long bytes) {}

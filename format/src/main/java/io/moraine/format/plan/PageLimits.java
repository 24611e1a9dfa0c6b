package io.moraine.format.plan;

/**
 * What one request may cost.
 *
 * @param values of the files held in memory: ten for each, and one for each column's statistics
 * @param chars of JSON in a reply, which its last task may overstep
 * @param reads manifest lists and data manifests that are opened
 * @param deleteFiles that may apply to one page's files
 */
public record PageLimits(int values, int chars, int reads, int deleteFiles) {
  public static final PageLimits DEFAULT = new PageLimits(100_000, 4 << 20, 32, 100_000);
}

package io.moraine.client.api;

import org.jspecify.annotations.Nullable;

/** What a job did. Only the field of its kind is present. */
public record JobResult(
    @Nullable GcResult gc,
    @Nullable CompactResult compact,
    @Nullable ExpireResult expire,
    @Nullable VerifyResult verify,
    @Nullable ExpiredBranches expireBranches) {

  public static JobResult of(GcResult gc) {
    return new JobResult(gc, null, null, null, null);
  }

  public static JobResult of(CompactResult compact) {
    return new JobResult(null, compact, null, null, null);
  }

  public static JobResult of(ExpireResult expire) {
    return new JobResult(null, null, expire, null, null);
  }

  public static JobResult of(VerifyResult verify) {
    return new JobResult(null, null, null, verify, null);
  }

  public static JobResult of(ExpiredBranches branches) {
    return new JobResult(null, null, null, null, branches);
  }
}

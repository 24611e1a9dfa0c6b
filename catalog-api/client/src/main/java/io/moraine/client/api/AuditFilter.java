package io.moraine.client.api;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Which entries of the audit log to list. An absent field matches all.
 *
 * @param since inclusive
 * @param until exclusive
 */
public record AuditFilter(
    @Nullable AuditKind kind,
    @Nullable String principal,
    @Nullable String action,
    @Nullable String requestId,
    @Nullable Instant since,
    @Nullable Instant until) {
  public static final AuditFilter ALL = new AuditFilter(null, null, null, null, null, null);

  public static AuditFilter of(AuditKind kind) {
    return new AuditFilter(kind, null, null, null, null, null);
  }

  public AuditFilter by(String name) {
    return new AuditFilter(kind, name, action, requestId, since, until);
  }
}

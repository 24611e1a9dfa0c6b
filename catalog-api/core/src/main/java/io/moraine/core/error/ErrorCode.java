package io.moraine.core.error;

/** Why a request failed. The names are part of the API, and are stored in receipts. */
public enum ErrorCode {
  INVALID_REQUEST,
  INVALID_METADATA,
  LIMIT_EXCEEDED,
  REQUEST_TOO_LARGE,
  LOCATION_REFUSED,
  FOREIGN_ORIGIN,
  NO_SUCH_ROUTE,
  METHOD_NOT_ALLOWED,
  IDEMPOTENCY_KEY_REUSED,
  REF_NOT_FOUND,
  REF_EXISTS,
  AMBIGUOUS_REVISION,
  READ_ONLY_REVISION,
  DEFAULT_BRANCH,
  BRANCH_MOVED,
  NAMESPACE_NOT_FOUND,
  NAMESPACE_NOT_EMPTY,
  TABLE_NOT_FOUND,
  VIEW_NOT_FOUND,
  METADATA_NOT_FOUND,
  WEBHOOK_NOT_FOUND,
  NAME_TAKEN,
  CONTRADICTORY_UPDATE,
  COMMIT_CONFLICT,
  MERGE_CONFLICT,
  BRANCH_PROTECTED,
  CHECKS_FAILED,
  INVALID_POLICY,
  POLICY_NOT_FOUND,
  POLICY_CHANGED,
  BUSY,
  SHUTTING_DOWN,
  STORAGE_FAILURE,
  INTERNAL;

  /** Whether the same request could succeed later without anything else having changed. */
  public boolean isTransient() {
    return this == BUSY || this == SHUTTING_DOWN || this == STORAGE_FAILURE || this == INTERNAL;
  }
}

package io.moraine.core.error;

import static java.util.Objects.requireNonNull;

import io.moraine.format.metadata.DamagedFileException;
import io.moraine.format.metadata.InvalidMetadataException;
import io.moraine.format.rows.DataException;
import io.moraine.format.storage.LocationRefusedException;
import io.moraine.format.storage.WarehouseException;
import io.moraine.versionstore.encoding.CorruptRecordException;
import io.moraine.versionstore.storage.StorageException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.jspecify.annotations.Nullable;

/** A failed request: a code, the facts, and where there is one, the next step. */
public final class CatalogException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int MAX_MESSAGE_CHARS = 4000;

  private final ErrorCode code;
  private final @Nullable String hint;

  public CatalogException(ErrorCode code, String message) {
    this(code, message, null, null);
  }

  private CatalogException(
      ErrorCode code, String message, @Nullable String hint, @Nullable Throwable cause) {
    super(shortened(message), cause);
    this.code = code;
    this.hint = hint;
  }

  /** A message can quote the whole request, and is sent back, logged and kept in receipts. */
  private static String shortened(String message) {
    if (message.length() <= MAX_MESSAGE_CHARS) {
      return message;
    }
    int end = MAX_MESSAGE_CHARS - "...".length();
    return message.substring(0, Character.isLowSurrogate(message.charAt(end)) ? end - 1 : end)
        + "...";
  }

  /** Gives a failure of the layers below its code. Nothing unknown is blamed on the request. */
  public static CatalogException from(Throwable failure) {
    if (failure instanceof CatalogException known) {
      return known;
    }
    ErrorCode code = ErrorCode.INTERNAL;
    if (failure instanceof CommitFailedException) {
      code = ErrorCode.COMMIT_CONFLICT;
    } else if (failure instanceof InvalidMetadataException) {
      code =
          failure.getCause() instanceof IllegalArgumentException
              ? ErrorCode.INVALID_METADATA
              : ErrorCode.INVALID_REQUEST;
    } else if (failure instanceof LocationRefusedException) {
      code = ErrorCode.LOCATION_REFUSED;
    } else if (failure instanceof WarehouseException
        || failure instanceof DamagedFileException
        || failure instanceof StorageException
        || failure instanceof CorruptRecordException) {
      code = ErrorCode.STORAGE_FAILURE;
    }
    return code == ErrorCode.INTERNAL
        ? new CatalogException(
            code, "Internal error: " + failure, "The server's log has the details.", failure)
        : because(code, failure);
  }

  /** The same for work that reads rows, whose readers wrap the refusals that they meet. */
  public static CatalogException fromReading(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof DataException bad) {
        return invalid(bad.getMessage()).withHint(bad.hint());
      } else if (cause instanceof LocationRefusedException) {
        return from(cause);
      }
    }
    return from(failure);
  }

  public static CatalogException because(ErrorCode code, Throwable cause) {
    return new CatalogException(code, String.valueOf(cause.getMessage()), null, cause);
  }

  public static CatalogException invalid(String message) {
    return new CatalogException(ErrorCode.INVALID_REQUEST, message);
  }

  public CatalogException withHint(@Nullable String nextStep) {
    return new CatalogException(code, getMessage(), nextStep, getCause());
  }

  /** For a caller who may not see every name. Even the lack of a suggestion would tell of one. */
  public CatalogException withoutNamesFromTheCatalog() {
    boolean isOfAName =
        switch (code) {
          case REF_NOT_FOUND, NAMESPACE_NOT_FOUND, TABLE_NOT_FOUND, VIEW_NOT_FOUND -> true;
          default -> false;
        };
    return isOfAName ? withHint(null) : this;
  }

  public CatalogException withCode(ErrorCode other) {
    return new CatalogException(other, getMessage(), hint, getCause());
  }

  public ErrorCode code() {
    return code;
  }

  public @Nullable String hint() {
    return hint;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}

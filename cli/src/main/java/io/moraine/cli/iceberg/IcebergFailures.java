package io.moraine.cli.iceberg;

import io.moraine.cli.command.Failure;
import io.moraine.client.MoraineException;
import io.moraine.format.metadata.InvalidMetadataException;
import io.moraine.format.rows.DataException;
import io.moraine.format.storage.LocationRefusedException;
import io.moraine.format.storage.WarehouseException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NoSuchWarehouseException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.exceptions.ValidationException;
import software.amazon.awssdk.core.exception.SdkException;

/** Gives the exceptions of Iceberg and of the format module the codes of the API. */
final class IcebergFailures {
  /** Subclasses come before their parents. */
  private static final List<Map.Entry<Class<?>, String>> CODES =
      List.of(
          Map.entry(NoSuchTableException.class, "TABLE_NOT_FOUND"),
          Map.entry(NoSuchNamespaceException.class, "NAMESPACE_NOT_FOUND"),
          Map.entry(NoSuchWarehouseException.class, "REF_NOT_FOUND"),
          Map.entry(NamespaceNotEmptyException.class, "NAMESPACE_NOT_EMPTY"),
          Map.entry(AlreadyExistsException.class, "NAME_TAKEN"),
          Map.entry(NotAuthorizedException.class, MoraineException.UNAUTHENTICATED),
          Map.entry(ForbiddenException.class, "FORBIDDEN"),
          Map.entry(LocationRefusedException.class, "LOCATION_REFUSED"),
          Map.entry(BadRequestException.class, "INVALID_REQUEST"),
          Map.entry(InvalidMetadataException.class, "INVALID_METADATA"),
          Map.entry(ValidationException.class, "INVALID_METADATA"),
          Map.entry(WarehouseException.class, "STORAGE_FAILURE"),
          Map.entry(NotFoundException.class, "STORAGE_FAILURE"),
          Map.entry(UncheckedIOException.class, "STORAGE_FAILURE"),
          Map.entry(RESTException.class, MoraineException.NO_ANSWER));

  private IcebergFailures() {}

  /** A {@link Failure}, or the exception itself where it is none of these. */
  static RuntimeException explain(RuntimeException thrown) {
    String message =
        String.valueOf(thrown.getMessage())
            .replaceFirst("^(Malformed request|Forbidden|Not authorized): ", "");
    if (thrown instanceof DataException bad) {
      return new Failure("INVALID_DATA", message, bad.hint());
    } else if (thrown instanceof CommitFailedException) {
      return new Failure(
          "COMMIT_CONFLICT",
          "Another writer changed the table first. " + message,
          "Nothing was committed. Run the command again.");
    } else if (thrown instanceof CommitStateUnknownException) {
      return new Failure(
          MoraineException.NO_ANSWER,
          "The server did not say whether the commit landed: " + thrown.getCause(),
          "Look at `moraine log` before running the command again.");
    }
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      if (cause instanceof SdkException) {
        return new Failure(
            "STORAGE_FAILURE",
            thrown instanceof WarehouseException ? message : "Cannot use S3: " + cause.getMessage(),
            cause.getCause() instanceof IOException
                ? "This command reaches S3 itself. See that it is running, and can be reached from"
                    + " here."
                : "This command reaches S3 itself. It takes keys from AWS_ACCESS_KEY_ID and"
                    + " AWS_SECRET_ACCESS_KEY, or from --io.");
      }
    }
    return CODES.stream()
        .filter(code -> code.getKey().isInstance(thrown))
        .findFirst()
        .<RuntimeException>map(code -> new Failure(code.getValue(), message, null))
        .orElse(thrown);
  }
}

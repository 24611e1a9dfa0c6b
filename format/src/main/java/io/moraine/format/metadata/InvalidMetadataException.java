package io.moraine.format.metadata;

import static java.util.Objects.requireNonNullElse;

import java.util.function.Supplier;
import org.apache.iceberg.exceptions.CommitFailedException;

/** A request or a file does not describe a valid table or view. */
public final class InvalidMetadataException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public InvalidMetadataException(String message) {
    super(message);
  }

  private InvalidMetadataException(String message, RuntimeException cause) {
    super(message, cause);
  }

  /**
   * Runs one of Iceberg's builders. They do no I/O and reject bad input with exceptions of many
   * types, so whatever they throw is the input's fault, unless it says that the input is stale.
   */
  static <T> T blamingInput(Supplier<T> builder) {
    try {
      return builder.get();
    } catch (CommitFailedException | InvalidMetadataException e) {
      throw e;
    } catch (org.apache.iceberg.RetryableValidationException e) {
      throw new CommitFailedException(e, "Validation failed, please retry: %s", e.getMessage());
    } catch (NullPointerException e) {
      throw new InvalidMetadataException(
          "The request lacks a required part, or names a column, schema, partition spec or sort"
              + " order that does not exist",
          e);
    } catch (RuntimeException e) {
      throw new InvalidMetadataException(requireNonNullElse(e.getMessage(), e.toString()), e);
    }
  }
}

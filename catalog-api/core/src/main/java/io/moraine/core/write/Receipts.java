package io.moraine.core.write;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.versionstore.VersionStore;
import io.moraine.versionstore.commit.RecordUpdate;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.storage.Scans;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The outcomes of requests that carried an idempotency key. A commit's receipt is stored in the
 * same write as the commit, so there is never one without the other.
 */
public final class Receipts {
  /** How long clients are told that they may send a key again. */
  public static final Duration PROMISED_LIFETIME = Duration.ofHours(1);

  private static final Duration KEPT_FOR = Duration.ofHours(24);
  private static final Bytes PREFIX = Bytes.utf8("receipt/");
  private static final int FORMAT_VERSION = 1;
  private static final int MAX_MESSAGE_CHARS = 8192;

  private final VersionStore store;
  private final Clock clock;
  private final KeyLocks locks = new KeyLocks();

  /** A commit that stores the records that it is given for its result. */
  interface Request {
    /** Throws {@link ReceiptExists} if one of them is there already. */
    String commit(Function<String, List<RecordUpdate>> receiptOf);
  }

  public Receipts(VersionStore store, Clock clock) {
    this.store = store;
    this.clock = clock;
  }

  /** Commits a request, unless its key was seen before. Either way, returns its first result. */
  String once(@Nullable IdempotencyKey key, Request request) {
    if (key == null) {
      return request.commit(result -> List.of());
    }
    return locks.holding(
        Stream.of(recordKey(key)), () -> replay(key).orElseGet(() -> firstTime(key, request)));
  }

  private String firstTime(IdempotencyKey key, Request request) {
    try {
      return request.commit(result -> List.of(ofSuccess(key, result)));
    } catch (ReceiptExists e) {
      return replay(key).orElseThrow();
    } catch (RuntimeException e) {
      CatalogException failure = CatalogException.from(e);
      // A refusal may be the echo of an earlier try that did land. Then its receipt is in the way.
      if (failure.code().isTransient() || store.updateRecords(List.of(ofRefusal(key, failure)))) {
        throw failure;
      }
      return replay(key).orElseThrow();
    }
  }

  /** The first outcome of a request that was seen before: its result, or its error thrown. */
  Optional<String> replay(IdempotencyKey key) {
    Bytes stored = store.record(recordKey(key));
    if (stored == null) {
      return Optional.empty();
    }
    Receipt receipt = Receipt.decode(stored);
    if (!receipt.fingerprint().equals(key.fingerprint())) {
      throw new CatalogException(
          ErrorCode.IDEMPOTENCY_KEY_REUSED,
          "The idempotency key %s was used for another request".formatted(key.value()));
    }
    if (receipt.errorCode() != null) {
      throw new CatalogException(ErrorCode.valueOf(receipt.errorCode()), receipt.text())
          .withHint(receipt.hint());
    }
    return Optional.of(receipt.text());
  }

  RecordUpdate ofSuccess(IdempotencyKey key, String result) {
    return new RecordUpdate(
        recordKey(key),
        null,
        new Receipt(clock.millis(), key.fingerprint(), null, result, null).encode());
  }

  RecordUpdate ofRefusal(IdempotencyKey key, CatalogException refusal) {
    // A message can quote the whole request, and a receipt stays for a day.
    String message = refusal.getMessage();
    return new RecordUpdate(
        recordKey(key),
        null,
        new Receipt(
                clock.millis(),
                key.fingerprint(),
                refusal.code().name(),
                message.substring(0, Math.min(message.length(), MAX_MESSAGE_CHARS)),
                refusal.hint())
            .encode());
  }

  /** Removes the receipts that no client may ask for any more. */
  public void removeExpired() {
    long cutoff = clock.millis() - KEPT_FOR.toMillis();
    Scans.inBatches(
        store
            .records(PREFIX)
            .filter(stored -> Receipt.decode(stored.value()).timeMillis() < cutoff)
            .map(stored -> new RecordUpdate(stored.key(), stored.value(), null)),
        store::updateRecords);
  }

  static Bytes recordKey(IdempotencyKey key) {
    return new Encoder().raw(PREFIX).raw(Bytes.utf8(key.value())).toBytes();
  }

  /** The text is the result, or with an error code the error's message. */
  record Receipt(
      long timeMillis,
      Hash fingerprint,
      @Nullable String errorCode,
      String text,
      @Nullable String hint) {
    static Receipt decode(Bytes bytes) {
      Decoder in = Decoder.versioned(bytes, "receipt", FORMAT_VERSION);
      return new Receipt(
          in.number(),
          in.hash(),
          in.optional(
              code -> code.valid("error code", () -> ErrorCode.valueOf(code.text()).name())),
          in.text(),
          in.optional(Decoder::text));
    }

    Bytes encode() {
      return Encoder.versioned(FORMAT_VERSION)
          .number(timeMillis)
          .hash(fingerprint)
          .optional(errorCode, Encoder::text)
          .text(text)
          .optional(hint, Encoder::text)
          .toBytes();
    }
  }
}

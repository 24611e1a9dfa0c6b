package io.moraine.core.policy;

import static java.util.Objects.requireNonNullElse;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.error.Limit;
import io.moraine.core.error.Limits;
import io.moraine.core.revision.Paging;
import io.moraine.versionstore.VersionStore;
import io.moraine.versionstore.commit.RecordUpdate;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import java.time.Clock;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every version of the policy, kept in the version store outside all commits. */
public final class Policies {
  private static final int FORMAT_VERSION = 1;
  private static final Bytes CURRENT = Bytes.utf8("policy");
  private static final Bytes VERSIONS = Bytes.utf8("policy/");
  private static final Version NONE = new Version(0, "", "", 0, null, Policy.EMPTY);

  private final VersionStore store;
  private final Limits limits;
  private final Clock clock;
  private volatile Version latest = NONE;

  /** A policy as it was applied. Number 0 is the empty one that a catalog starts with. */
  public record Version(
      long number,
      String text,
      String author,
      long timeMillis,
      @Nullable String message,
      Policy policy) {
    /** Keeps a write from landing once another version is in force. */
    public RecordUpdate guard() {
      return RecordUpdate.guard(CURRENT, pointerTo(number));
    }
  }

  public Policies(VersionStore store, Limits limits, Clock clock) {
    this.store = store;
    this.limits = limits;
    this.clock = clock;
  }

  public Version current() {
    Bytes pointer = store.record(CURRENT);
    long number =
        pointer == null ? 0 : Decoder.versioned(pointer, "policy", FORMAT_VERSION).number();
    Version known = latest;
    if (known.number != number) {
      known = version(number);
      latest = known;
    }
    return known;
  }

  public Version version(long number) {
    if (number == 0) {
      return NONE;
    }
    Bytes stored = store.record(keyOf(number));
    if (stored == null) {
      throw new CatalogException(ErrorCode.POLICY_NOT_FOUND, "The policy has no version " + number)
          .withHint("`moraine policy log` lists them.");
    }
    Decoder in = Decoder.versioned(stored, "policy", FORMAT_VERSION);
    String text = in.text();
    return in.end(
        new Version(
            number,
            text,
            in.text(),
            in.number(),
            in.optional(Decoder::text),
            PolicyFile.parse(text)));
  }

  /** The newest first. */
  public Paging.Result<Version> history(Paging paging) {
    long newest = current().number;
    long first = Math.min(newest, paging.position(Decoder::number).orElse(newest));
    return paging
        .take(
            Stream.iterate(first, number -> number > 0, number -> number - 1),
            number -> new Encoder().number(number))
        .map(this::version);
  }

  /** The version that a text would become; the current one, if that has the same text. */
  public Version prepare(
      String text, String author, @Nullable String message, @Nullable Long expectedVersion) {
    limits.checkBytes(Limit.POLICY_BYTES, text, "The policy's size");
    limits.checkBytes(Limit.MESSAGE_BYTES, requireNonNullElse(message, ""), "The message's size");
    Policy policy = PolicyFile.parse(text);
    Version now = current();
    if (expectedVersion != null && expectedVersion != now.number) {
      throw changed(now.number, expectedVersion);
    }
    return text.equals(now.text)
        ? now
        : new Version(now.number + 1, text, author, clock.millis(), message, policy);
  }

  /** Puts a prepared version in force, unless another has come since. */
  public Version apply(Version next) {
    Bytes value =
        Encoder.versioned(FORMAT_VERSION)
            .text(next.text)
            .text(next.author)
            .number(next.timeMillis)
            .optional(next.message, Encoder::text)
            .toBytes();
    if (store.updateRecords(
        List.of(
            new RecordUpdate(CURRENT, pointerTo(next.number - 1), pointerTo(next.number)),
            new RecordUpdate(keyOf(next.number), null, value)))) {
      return next;
    }
    Version now = current();
    if (!now.text.equals(next.text)) {
      throw changed(now.number, next.number - 1);
    }
    return now;
  }

  private static CatalogException changed(long found, long expected) {
    return new CatalogException(
            ErrorCode.POLICY_CHANGED,
            "The policy is at version %d, not %d".formatted(found, expected))
        .withHint("Look at it with `moraine policy show`, and apply yours again.");
  }

  private static @Nullable Bytes pointerTo(long number) {
    return number == 0 ? null : Encoder.versioned(FORMAT_VERSION).number(number).toBytes();
  }

  private static Bytes keyOf(long number) {
    return new Encoder().raw(VERSIONS).fixed(number).toBytes();
  }
}

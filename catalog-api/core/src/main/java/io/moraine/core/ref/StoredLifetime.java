package io.moraine.core.ref;

import io.moraine.core.policy.Durations;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.ref.Ref;
import java.time.Duration;
import java.time.Instant;

/**
 * A lifetime that was set on a branch.
 *
 * @param birth the sequence of the move that created the branch. A later branch of the same name
 *     has another, so the record cannot hit it, whenever it is removed
 * @param setAtMillis idleness counts from here at the earliest
 */
record StoredLifetime(long birth, long setAtMillis, Lifetime lifetime) {
  private static final int FORMAT_VERSION = 1;

  static StoredLifetime decode(Bytes bytes) {
    Decoder in = Decoder.versioned(bytes, "lifetime", FORMAT_VERSION);
    return in.end(
        new StoredLifetime(
            in.number(),
            in.number(),
            in.valid(
                "time",
                () ->
                    new Lifetime(
                        in.optional(time -> Instant.ofEpochMilli(time.number())),
                        in.optional(
                            time ->
                                Duration.ofSeconds(time.numberUpTo(Durations.MAX.toSeconds())))))));
  }

  Bytes encode() {
    return Encoder.versioned(FORMAT_VERSION)
        .number(birth)
        .number(setAtMillis)
        .optional(lifetime.latest(), (out, time) -> out.number(time.toEpochMilli()))
        .optional(lifetime.whenIdle(), (out, time) -> out.number(time.toSeconds()))
        .toBytes();
  }

  Expiry expiryOf(Ref branch) {
    return Expiry.of(
        lifetime.latest(),
        lifetime.whenIdle(),
        Math.max(setAtMillis, branch.updatedAtMillis()),
        null);
  }
}

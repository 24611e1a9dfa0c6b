package io.moraine.server.identity;

import static io.moraine.fuzz.Oracles.expectEqual;

import io.moraine.fuzz.Target;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;

/** The bearer tokens of the OAuth exchange. */
public final class AccessTokenTarget {
  private static final String KEY = "5a".repeat(AccessToken.KEY_BYTES);
  private static final AccessToken.Contents CONTENTS =
      new AccessToken.Contents("c3".repeat(32), Instant.parse("2026-03-01T12:00:00Z"));

  private AccessTokenTarget() {}

  public static Target create() {
    return Target.ofText(
        Stream.of(AccessToken.seal(7, KEY, CONTENTS).text()),
        text -> {
          Optional<AccessToken> token = AccessToken.parse(text);
          token.ifPresent(
              found -> expectEqual(AccessToken.parse(found.text()), token, "The token read back"));
          Optional<AccessToken.Contents> opened = token.flatMap(found -> found.open(KEY));
          opened.ifPresent(found -> expectEqual(found, CONTENTS, "What a changed token holds"));
          return opened.isPresent();
        });
  }
}

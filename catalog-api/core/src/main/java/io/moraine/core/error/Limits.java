package io.moraine.core.error;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;

/** The limits in force. */
public record Limits(Map<Limit, Integer> overrides) {
  public static final Limits DEFAULTS = new Limits(Map.of());

  public int of(Limit limit) {
    return overrides.getOrDefault(limit, limit.defaultValue());
  }

  /** Refuses an amount past a limit; {@code what} starts the sentence, as in "The name's size". */
  public void check(Limit limit, long amount, String what) {
    if (amount > of(limit)) {
      throw exceeded(limit, "%s is %d".formatted(what, amount));
    }
  }

  public void checkBytes(Limit limit, String text, String what) {
    check(limit, text.getBytes(UTF_8).length, what + " in bytes");
  }

  public CatalogException exceeded(Limit limit, String fact) {
    return new CatalogException(
        ErrorCode.LIMIT_EXCEEDED,
        "%s, which is past the limit %s (%d)".formatted(fact, limit.setting(), of(limit)));
  }
}

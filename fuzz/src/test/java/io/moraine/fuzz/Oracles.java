package io.moraine.fuzz;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How targets judge a parser. AssertJ would take most of a fuzzer's time. */
public final class Oracles {
  private Oracles() {}

  public static void expect(boolean holds, String rule) {
    if (!holds) {
      throw new AssertionError("Broken: " + rule);
    }
  }

  public static void expectEqual(@Nullable Object found, @Nullable Object expected, String what) {
    if (!Objects.equals(found, expected)) {
      throw new AssertionError("%s is <%s>, not <%s>".formatted(what, found, expected));
    }
  }

  /** Empty if the parser throws this. All else is passed on. */
  public static <T> Optional<T> unlessThrown(
      Class<? extends RuntimeException> refusal, Supplier<T> parser) {
    try {
      return Optional.of(parser.get());
    } catch (RuntimeException e) {
      if (!refusal.isInstance(e)) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** Empty if a client would get one of these codes. All else is passed on. */
  public static <T> Optional<T> unlessRefused(Supplier<T> parser, ErrorCode... refusals) {
    try {
      return Optional.of(parser.get());
    } catch (RuntimeException e) {
      if (!List.of(refusals).contains(CatalogException.from(e).code())) {
        throw e;
      }
      return Optional.empty();
    }
  }
}

package io.moraine.format.plan;

import static io.moraine.fuzz.Oracles.expectEqual;

import io.moraine.fuzz.Target;
import java.util.Base64;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/**
 * Plan ids and plan tasks. An input is what a token holds, so that mutations get past its Base64.
 */
public final class PlanTokenTarget {
  private PlanTokenTarget() {}

  public static Target create() {
    Expression filter =
        Expressions.and(
            Expressions.not(Expressions.in("region", "a", "größe")),
            Expressions.or(
                Expressions.greaterThan("cents", 1.5), Expressions.isNull(Expressions.day("at"))));
    Stream<PlanToken> seeds =
        Stream.of(
            new PlanToken(
                new Query(7L, 5L, 1, filter, true, Set.of(2)), "ab", new Part(0, 1, 2, 3, 4), 100),
            new PlanToken(
                new Query(null, null, 0, Expressions.alwaysTrue(), false, Set.of()),
                "",
                Part.WHOLE,
                0));
    return new Target(
        seeds.map(token -> Base64.getUrlDecoder().decode(token.toString())).toList(),
        input -> {
          Optional<String> text = respelled(Base64.getUrlEncoder().encodeToString(input));
          // A plan's tasks are written from its token, so what was read must be fit to write and
          // read again.
          text.ifPresent(own -> expectEqual(respelled(own), text, "The token read back"));
          return text.isPresent();
        });
  }

  private static Optional<String> respelled(String token) {
    return PlanToken.parse(token).map(PlanToken::toString);
  }
}

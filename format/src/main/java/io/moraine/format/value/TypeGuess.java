package io.moraine.format.value;

import io.moraine.format.rows.DataException;
import io.moraine.format.value.Profile.Kind;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * The type of a new column: the narrowest that keeps each of its values whole.
 *
 * @param doubt why it is text, where most of its values are not
 */
public record TypeGuess(Type type, Optional<String> doubt) {
  private static final TypeGuess TEXT = of(Types.StringType.get());

  /** The column in one file. */
  public record Sample(String file, Profile profile, Conventions conventions) {}

  /** Throws {@link DataException} where the values are ambiguous. */
  public static TypeGuess of(String column, List<Sample> samples) {
    List<Kind> kinds =
        Stream.of(Kind.values())
            .filter(kind -> count(kind, samples) > 0)
            .sorted(Comparator.comparingLong(kind -> -count(kind, samples)))
            .toList();
    if (kinds.isEmpty() || samples.stream().anyMatch(sample -> sample.profile.isMeantAsText())) {
      return TEXT;
    } else if (kinds.size() > 1) {
      return mixed(kinds, samples);
    }
    return switch (kinds.get(0)) {
      case BOOLEAN -> of(Types.BooleanType.get());
      case NUMBER -> number(column, samples);
      case DATE -> date(column, samples);
      case TIME -> of(Types.TimeType.get());
      case WORDS -> TEXT;
    };
  }

  private static TypeGuess mixed(List<Kind> kinds, List<Sample> samples) {
    if (kinds.get(0) == Kind.WORDS) {
      return TEXT;
    }
    String odd =
        first(samples, sample -> Optional.ofNullable(sample.profile.examples().get(kinds.get(1))))
            .orElseThrow();
    return text("%s is not a %s".formatted(odd, kinds.get(0).name().toLowerCase(Locale.ROOT)));
  }

  private static TypeGuess number(String column, List<Sample> samples) {
    NumberRange range = new NumberRange();
    Optional<DataException> ambiguity = Optional.empty();
    for (Sample sample : samples) {
      NumberEvidence numbers = sample.profile.numbers;
      try {
        DecimalMark mark = sample.conventions.markOf(sample.profile);
        Optional<Example> odd = numbers.contradicting(mark);
        if (odd.isPresent()) {
          return text("%s of %s has another decimal mark".formatted(odd.get(), sample.file));
        } else if (numbers.needsComma() && mark != DecimalMark.COMMA) {
          return TEXT;
        }
        range.add(numbers.range(mark));
      } catch (BadValue e) {
        ambiguity = ambiguity.or(() -> Optional.of(e.inside(column).at(sample.file)));
      }
    }
    if (ambiguity.isPresent()) {
      throw ambiguity.get();
    }
    return range.type().map(TypeGuess::of).orElse(text("no numeric type keeps all of its digits"));
  }

  private static TypeGuess date(String column, List<Sample> samples) {
    Optional<String> nanos = first(samples, sample -> sample.profile.dates.withNanos());
    Optional<String> zoned = first(samples, sample -> sample.profile.dates.withOffset());
    Optional<String> local = first(samples, sample -> sample.profile.dates.withoutOffset());
    if (nanos.isPresent()) {
      return text(nanos.get() + " is finer than a timestamp's microseconds");
    } else if (zoned.isEmpty()) {
      return samples.stream().anyMatch(sample -> sample.profile.dates.hasTime())
          ? of(Types.TimestampType.withoutZone())
          : of(Types.DateType.get());
    } else if (local.isPresent() && samples.get(0).conventions.zone() == null) {
      throw new DataException(
          "In column %s, %s has an offset, and %s has none"
              .formatted(column, zoned.get(), local.get()),
          "Say where the times without one are, as with --timezone UTC.");
    }
    return of(Types.TimestampType.withZone());
  }

  private static Optional<String> first(
      List<Sample> samples, Function<Sample, Optional<Example>> example) {
    return samples.stream()
        .flatMap(
            sample -> example.apply(sample).map(found -> found + " of " + sample.file).stream())
        .findFirst();
  }

  private static long count(Kind kind, List<Sample> samples) {
    return samples.stream().mapToLong(sample -> sample.profile.countOf(kind)).sum();
  }

  private static TypeGuess of(Type type) {
    return new TypeGuess(type, Optional.empty());
  }

  private static TypeGuess text(String reason) {
    return new TypeGuess(Types.StringType.get(), Optional.of(reason));
  }
}

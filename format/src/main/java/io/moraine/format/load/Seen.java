package io.moraine.format.load;

import io.moraine.format.input.ReadOptions;
import io.moraine.format.input.Shape;
import io.moraine.format.input.Source;
import io.moraine.format.value.Conventions;
import io.moraine.format.value.DecimalMark;
import io.moraine.format.value.TypeGuess;
import java.util.Set;
import java.util.stream.Collectors;

/** A column, a nested field or whole rows, as one file has them. */
record Seen(String file, Shape shape, Conventions conventions, boolean isFromHeader) {
  /** A file's rows. */
  static Seen rowsOf(Source source, Source.Survey survey, ReadOptions options) {
    Set<DecimalMark> marks =
        survey.columns().fields().values().stream()
            .filter(column -> column.hasScalars() && !column.scalars().staysText())
            .flatMap(column -> column.scalars().shownMark().stream())
            .collect(Collectors.toSet());
    return new Seen(
        source.origin().name(),
        survey.columns(),
        new Conventions(
            options.decimalMark(),
            options.dateOrder(),
            options.zone(),
            marks.size() == 1 ? marks.iterator().next() : null,
            survey.doubtsPoints()),
        source.hasHeader());
  }

  Seen with(Shape inner) {
    return new Seen(file, inner, conventions, false);
  }

  TypeGuess.Sample sample() {
    return new TypeGuess.Sample(file, shape.scalars(), conventions);
  }
}

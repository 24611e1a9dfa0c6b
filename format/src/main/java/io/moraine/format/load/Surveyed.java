package io.moraine.format.load;

import io.moraine.format.input.ColumnNames;
import io.moraine.format.input.ReadOptions;
import io.moraine.format.input.Source;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;

/**
 * A file and what it holds.
 *
 * @param folderValues those of its origin that the file has no column for; its survey has them too
 */
record Surveyed(Source source, Source.Survey survey, Map<String, String> folderValues) {
  static Surveyed of(Source source, long rows, LongConsumer onBytes) {
    Source.Survey survey = source.survey(rows, onBytes);
    Set<String> own =
        survey.columns().fields().keySet().stream()
            .map(ColumnNames::folded)
            .collect(Collectors.toSet());
    Map<String, String> values = new LinkedHashMap<>(source.origin().folderValues());
    values.keySet().removeIf(name -> own.contains(ColumnNames.folded(name)));
    values.forEach((name, text) -> survey.columns().field(name).scalars().addText(text, 0));
    return new Surveyed(source, survey, values);
  }

  Seen seen(ReadOptions options) {
    return Seen.rowsOf(source, survey, options);
  }
}

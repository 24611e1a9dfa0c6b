package io.moraine.format.input;

import io.moraine.format.value.BadValue;
import java.text.Normalizer;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the column that a name in a file means. */
public final class ColumnNames {
  private static final Pattern BLANKS = Pattern.compile("[\\h\\v\\ufeff\\u200b]+");
  private static final List<UnaryOperator<String>> EVER_LOOSER =
      List.of(
          name -> name,
          ColumnNames::tidied,
          ColumnNames::folded,
          name -> folded(name).replaceAll("[ _-]", ""));

  private final List<Map<String, List<String>>> indexes;

  public ColumnNames(Collection<String> columns) {
    indexes =
        EVER_LOOSER.stream()
            .map(form -> columns.stream().collect(Collectors.groupingBy(form)))
            .toList();
  }

  /** The column of that name, or else the only one that differs just in case, spaces and dashes. */
  public Optional<String> find(String name) {
    for (int looseness = 0; looseness < indexes.size(); looseness++) {
      List<String> found = indexes.get(looseness).get(EVER_LOOSER.get(looseness).apply(name));
      if (found != null && found.size() > 1) {
        throw new BadValue(
            "%s can be any of the columns %s"
                .formatted(BadValue.shown(name), String.join(" and ", found)),
            "Spell it exactly as the table does.");
      } else if (found != null) {
        return Optional.of(found.get(0));
      }
    }
    return Optional.empty();
  }

  /** Names that fold alike are one column to most engines. */
  public static String folded(String name) {
    return tidied(name).toLowerCase(Locale.ROOT);
  }

  /** With single spaces inside and none around, and accents in one piece. */
  public static String tidied(String name) {
    return Normalizer.normalize(BLANKS.matcher(name).replaceAll(" ").strip(), Normalizer.Form.NFC);
  }
}

package io.moraine.cli.merge;

import io.moraine.cli.command.Context;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The words of a command to suggest. Options that were not given are left out. */
record Arguments(List<String> words) {
  Arguments(String... words) {
    this(List.of(words));
  }

  Arguments and(List<String> more) {
    List<String> all = new ArrayList<>(words);
    all.addAll(more);
    return new Arguments(all);
  }

  Arguments flag(String name, boolean isGiven) {
    return isGiven ? and(List.of(name)) : this;
  }

  Arguments option(String name, @Nullable String value) {
    return value == null ? this : and(List.of(name, value));
  }

  Arguments options(String name, List<String> values) {
    return and(values.stream().flatMap(value -> List.of(name, value).stream()).toList());
  }

  String suggest(Context context) {
    return context.suggest(words.toArray(new String[0]));
  }
}

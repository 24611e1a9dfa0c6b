package io.moraine.cli.command;

import io.moraine.cli.output.Words;
import java.util.List;
import java.util.stream.Stream;

/** Options whose value is one of a few words. */
public final class Choices {
  private Choices() {}

  public static <E extends Enum<E>> E oneOf(String what, String typed, E[] known) {
    int at = words(known).indexOf(typed);
    if (at < 0) {
      throw Failure.usage(
          "Unknown %s '%s'".formatted(what, typed),
          "Known are: " + String.join(", ", words(known)) + ".");
    }
    return known[at];
  }

  public static List<String> words(Enum<?>[] known) {
    return Stream.of(known).map(Words::constant).toList();
  }
}

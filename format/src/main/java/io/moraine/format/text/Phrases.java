package io.moraine.format.text;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Parts of messages. */
public final class Phrases {
  private static final int MAX_LISTED = 3;
  private static final Pattern CONTROLS = Pattern.compile("\\p{Cc}+");

  private Phrases() {}

  /** A number with its noun, as in "1,200 rows". */
  public static String count(long number, String noun) {
    // Every commit comes here, and without a locale no symbols are looked up.
    return String.format((Locale) null, "%,d", number) + " " + noun + (number == 1 ? "" : "s");
  }

  /** The first few names, and how many more there are. */
  public static String list(List<String> names) {
    String first = String.join(", ", names.subList(0, Math.min(names.size(), MAX_LISTED)));
    return names.size() <= MAX_LISTED
        ? first
        : "%s and %d more".formatted(first, names.size() - MAX_LISTED);
  }

  /** Text that can neither add a line to a log nor steer a terminal. */
  public static String oneLine(String text) {
    return CONTROLS.matcher(text).replaceAll(" ");
  }
}

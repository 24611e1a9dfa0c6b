package io.moraine.cli.command;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Properties as they are typed in options. */
public final class PropertyText {
  private PropertyText() {}

  /** Of two values for one key, the later counts. */
  public static Map<String, String> parse(String option, List<String> pairs) {
    Map<String, String> properties = new LinkedHashMap<>();
    for (String pair : pairs) {
      int equals = pair.indexOf('=');
      if (equals < 0 || pair.substring(0, equals).isBlank()) {
        throw Failure.usage(
            "%s takes KEY=VALUE, not '%s'".formatted(option, pair),
            "For example: " + option + " owner=finance");
      }
      properties.put(pair.substring(0, equals).strip(), pair.substring(equals + 1));
    }
    return properties;
  }
}

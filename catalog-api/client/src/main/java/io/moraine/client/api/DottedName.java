package io.moraine.client.api;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** How the API spells a path: joined by dots, with backticks around a part that holds either. */
public final class DottedName {
  private static final Pattern PART =
      Pattern.compile("\\G(?:`((?:[^`]++|``)++)`|([^.`]++))(?:\\.(?!\\z)|\\z)");

  private DottedName() {}

  /** Empty if the text is not a name. */
  public static Optional<List<String>> split(String text) {
    List<String> parts = new ArrayList<>();
    int end = 0;
    for (Matcher part = PART.matcher(text); part.find(); end = part.end()) {
      parts.add(part.group(1) == null ? part.group(2) : part.group(1).replace("``", "`"));
    }
    return parts.isEmpty() || end < text.length() ? Optional.empty() : Optional.of(parts);
  }

  public static String join(List<String> parts) {
    return parts.stream()
        .map(part -> part.matches("[^.`]*") ? part : "`" + part.replace("`", "``") + "`")
        .collect(Collectors.joining("."));
  }
}

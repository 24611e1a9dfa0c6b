package io.moraine.server.nessie;

import static java.util.stream.Collectors.toSet;

import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.vertx.ext.web.RoutingContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Nessie's keys as text. */
final class ContentKeys {
  private static final int MAX_ELEMENTS = 20;
  private static final int MAX_CHARS = 500;

  /** Stands for a dot inside an element. */
  private static final char GROUP_SEPARATOR = '\u001D';

  private static final String ESCAPES = ".*{}[";
  private static final String ESCAPED = ".*/\\%";

  private ContentKeys() {}

  /** Nessie's clients fail on a reply that holds any other. */
  static boolean isKey(Name name) {
    return !name.isTop()
        && name.parts().size() <= MAX_ELEMENTS
        && name.parts().stream().mapToInt(String::length).sum() <= MAX_CHARS;
  }

  static Name of(List<String> elements) {
    Name name = new Name(elements);
    if (!isKey(name)) {
      throw CatalogException.invalid(
          "A key has 1 to %d elements, and at most %d characters"
              .formatted(MAX_ELEMENTS, MAX_CHARS));
    }
    return name;
  }

  /** Reads either of the two forms in URLs. The one with escapes starts with a dot. */
  static Name parse(String text) {
    if (!text.startsWith(".")) {
      return of(
          Stream.of(text.split("\\.", -1))
              .map(element -> element.replace(GROUP_SEPARATOR, '.').replace('\0', '.'))
              .toList());
    }
    List<String> elements = new ArrayList<>();
    StringBuilder element = new StringBuilder();
    for (int at = 1; at < text.length(); at++) {
      char next = text.charAt(at);
      if (next == '.') {
        elements.add(element.toString());
        element.setLength(0);
      } else if (next != '*') {
        element.append(next);
      } else if (++at < text.length() && ESCAPES.indexOf(text.charAt(at)) >= 0) {
        element.append(ESCAPED.charAt(ESCAPES.indexOf(text.charAt(at))));
      } else {
        throw CatalogException.invalid("The key '%s' has an unknown escape".formatted(text));
      }
    }
    elements.add(element.toString());
    return of(elements);
  }

  /** The form without escapes, which filters compare with. */
  static String encode(Name name) {
    return name.parts().stream()
        .map(element -> element.replace('.', GROUP_SEPARATOR))
        .collect(Collectors.joining("."));
  }

  /** What the query's parameters key, prefix-key, min-key and max-key select. */
  static Predicate<Name> selection(RoutingContext http) {
    Set<Name> named = http.queryParam("key").stream().map(ContentKeys::parse).collect(toSet());
    Optional<Name> prefix = Queries.optional(http, "prefix-key").map(ContentKeys::parse);
    Optional<Name> min = Queries.optional(http, "min-key").map(ContentKeys::parse);
    Optional<Name> max = Queries.optional(http, "max-key").map(ContentKeys::parse);
    return name ->
        isKey(name)
            && (named.isEmpty() || named.contains(name))
            && prefix.map(name::isWithin).orElse(true)
            && min.map(bound -> compare(name, bound) >= 0).orElse(true)
            && max.map(bound -> compare(name, bound) <= 0).orElse(true);
  }

  private static int compare(Name one, Name other) {
    return Arrays.compare(one.parts().toArray(String[]::new), other.parts().toArray(String[]::new));
  }
}

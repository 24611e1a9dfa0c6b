package io.moraine.server.nessie;

import io.moraine.core.error.CatalogException;
import io.moraine.core.revision.Paging;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** The query parameters that several routes share. */
final class Queries {
  private Queries() {}

  static Optional<String> optional(RoutingContext http, String name) {
    List<String> values = http.queryParam(name);
    if (values.size() > 1) {
      throw CatalogException.invalid("The query parameter '%s' takes one value".formatted(name));
    }
    return values.stream().filter(value -> !value.isEmpty()).findFirst();
  }

  /** One of some words, in any case; in upper case. */
  static Optional<String> word(RoutingContext http, String name, String... known) {
    Optional<String> word = optional(http, name).map(value -> value.toUpperCase(Locale.ROOT));
    if (word.isPresent() && !List.of(known).contains(word.get())) {
      throw CatalogException.invalid(
          "The query parameter '%s' must be %s".formatted(name, String.join(" or ", known)));
    }
    return word;
  }

  static boolean fetchesAll(RoutingContext http) {
    return word(http, "fetch", "MINIMAL", "ALL").equals(Optional.of("ALL"));
  }

  static Paging paging(RoutingContext http, int unlessAsked) {
    String asked = optional(http, "max-records").orElse("0");
    if (!asked.matches("[0-9]{1,10}")) {
      throw CatalogException.invalid("max-records must be a number, not '%s'".formatted(asked));
    }
    long limit = Math.min(Long.parseLong(asked), Paging.ALL.limit());
    return new Paging(
        limit == 0 ? unlessAsked : (int) limit, optional(http, "page-token").orElse(null));
  }

  /** Only a request with a filter loads the CEL library. */
  static <T> Predicate<T> filter(
      RoutingContext http, List<String> variables, Function<T, Map<String, ?>> valuesOf) {
    Optional<String> text = optional(http, "filter");
    if (text.isEmpty()) {
      return item -> true;
    }
    CelFilter filter = new CelFilter(text.get(), variables);
    return item -> filter.accepts(valuesOf.apply(item));
  }
}

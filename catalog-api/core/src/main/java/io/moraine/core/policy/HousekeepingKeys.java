package io.moraine.core.policy;

import io.moraine.core.error.CatalogException;
import io.moraine.core.gc.GcOptions;
import io.moraine.core.gc.Retention;
import io.moraine.core.revision.Glob;
import io.moraine.format.expire.ExpireOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/** The keys of a policy file that make up its {@link Housekeeping}. */
final class HousekeepingKeys {
  static final List<String> AT_TOP = List.of("gc", "verify");
  static final List<String> OF_RULE =
      List.of("retain", "expire-after", "expire-when-idle", "compact", "expire-snapshots");

  /** Aliases can repeat a list any number of times in a small file. */
  private static final int MAX_ROUTINES = 1000;

  private final Map<Glob, Duration> retainByRef = new LinkedHashMap<>();
  private final List<Housekeeping.Lifespan> lifespans = new ArrayList<>();
  private final List<Routine> routines = new ArrayList<>();
  private final Map<String, Integer> idCounts = new HashMap<>();

  void readRule(Glob branches, Yaml.Fields rule) {
    rule.find("retain").ifPresent(time -> retainByRef.put(branches, time.duration()));
    Duration after = rule.orNull("expire-after", Yaml::positiveDuration);
    Duration whenIdle = rule.orNull("expire-when-idle", Yaml::positiveDuration);
    if (after != null || whenIdle != null) {
      lifespans.add(new Housekeeping.Lifespan(branches, after, whenIdle));
    }
    readList(rule, "compact", item -> compact(branches, item));
    readList(rule, "expire-snapshots", item -> expire(branches, item));
  }

  /** To be called after all rules were read. */
  Housekeeping readTop(Yaml.Fields top) {
    Optional<Yaml.Fields> gc =
        top.find("gc").map(value -> value.fields(List.of("every", "retain", "grace")));
    List<Routine> all = new ArrayList<>(routines);
    gc.flatMap(fields -> fields.find("every"))
        .ifPresent(every -> all.add(new Routine.Gc(every.positiveDuration())));
    top.find("verify")
        .ifPresent(value -> all.add(new Routine.Verify(every(value.fields(List.of("every"))))));
    BiFunction<String, Duration, Duration> gcTime =
        (key, otherwise) ->
            gc.flatMap(fields -> fields.find(key)).map(Yaml::duration).orElse(otherwise);
    return new Housekeeping(
        new Retention(gcTime.apply("retain", Retention.DEFAULT.byDefault()), retainByRef),
        gcTime.apply("grace", GcOptions.DEFAULT_GRACE),
        List.copyOf(lifespans),
        List.copyOf(all));
  }

  private void readList(Yaml.Fields rule, String key, Function<Yaml, Routine> reader) {
    for (Yaml item :
        rule.find(key).map(list -> list.items("an item of " + key)).orElse(List.of())) {
      if (routines.size() == MAX_ROUTINES) {
        throw item.invalid("a policy can have at most %d schedules".formatted(MAX_ROUTINES));
      }
      routines.add(reader.apply(item));
    }
  }

  private Routine compact(Glob branches, Yaml item) {
    Yaml.Fields fields =
        item.fields(
            List.of(
                "table", "every", "strategy", "sort-by", "zorder-by", "where", "target-file-size"));
    Glob tables = PolicyFile.tablePattern(fields.require("table"));
    CompactArguments given =
        new CompactArguments(
            fields.orNull("strategy", Yaml::text),
            fields.find("sort-by").map(Yaml::texts).orElse(List.of()),
            fields.find("zorder-by").map(Yaml::texts).orElse(List.of()),
            fields.orNull("where", Yaml::text),
            fields.orNull("target-file-size", Yaml::text),
            false,
            false);
    return new Routine.Compact(
        idOf("compact", branches, tables),
        every(fields),
        branches,
        tables,
        checked(item, given::toOptions));
  }

  private Routine expire(Glob branches, Yaml item) {
    Yaml.Fields fields = item.fields(List.of("table", "every", "older-than", "keep"));
    Glob tables = PolicyFile.tablePattern(fields.require("table"));
    Duration olderThan = fields.orNull("older-than", Yaml::duration);
    Integer keep =
        fields.orNull(
            "keep", value -> Integer.valueOf(value.text("[1-9]\\d{0,8}", "a positive number")));
    return new Routine.Expire(
        idOf("expire", branches, tables),
        every(fields),
        branches,
        tables,
        checked(item, () -> new ExpireOptions(olderThan, keep, false)));
  }

  private static Duration every(Yaml.Fields fields) {
    return fields.require("every").positiveDuration();
  }

  /** One table can be packed hourly and sorted weekly, so those of one pattern are numbered. */
  private String idOf(String kind, Glob branches, Glob tables) {
    String target = String.join(" ", kind, branches.text(), tables.text());
    return target + " " + idCounts.merge(target, 1, Integer::sum);
  }

  private static <T> T checked(Yaml item, Supplier<T> options) {
    try {
      return options.get();
    } catch (CatalogException | IllegalArgumentException e) {
      throw item.invalid(String.valueOf(e.getMessage()));
    }
  }
}

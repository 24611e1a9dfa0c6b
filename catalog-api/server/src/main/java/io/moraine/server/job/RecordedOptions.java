package io.moraine.server.job;

import io.moraine.core.gc.GcOptions;
import io.moraine.core.policy.Durations;
import io.moraine.format.compact.CompactOptions;
import io.moraine.format.expire.ExpireOptions;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A job's options for its record, spelled as the request would have them. */
final class RecordedOptions {
  private RecordedOptions() {}

  static Map<String, Object> of(GcOptions options) {
    Map<String, String> byRef = new TreeMap<>();
    options
        .retention()
        .byRef()
        .forEach((pattern, time) -> byRef.put(pattern.text(), Durations.text(time)));
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("retain", Durations.text(options.retention().byDefault()));
    if (!byRef.isEmpty()) {
      fields.put("retainByRef", byRef);
    }
    fields.put("grace", Durations.text(options.grace()));
    if (options.takeOver()) {
      fields.put("takeOver", true);
    }
    return fields;
  }

  static Map<String, Object> of(CompactOptions options) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("strategy", options.strategy().name().toLowerCase(Locale.ROOT));
    if (!options.columns().isEmpty()) {
      boolean isSort = options.strategy() == CompactOptions.Strategy.SORT;
      fields.put(isSort ? "sortBy" : "zorderBy", options.columns());
    }
    Optional.ofNullable(options.where()).ifPresent(filter -> fields.put("where", filter));
    Optional.ofNullable(options.targetFileBytes())
        .ifPresent(bytes -> fields.put("targetFileSize", bytes.toString()));
    if (options.rewriteAll()) {
      fields.put("all", true);
    }
    return fields;
  }

  static Map<String, Object> of(ExpireOptions options) {
    Map<String, Object> fields = new LinkedHashMap<>();
    Optional.ofNullable(options.olderThan())
        .ifPresent(age -> fields.put("olderThan", Durations.text(age)));
    Optional.ofNullable(options.keep()).ifPresent(count -> fields.put("keep", count));
    return fields;
  }
}

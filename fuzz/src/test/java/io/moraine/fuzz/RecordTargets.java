package io.moraine.fuzz;

import static io.moraine.fuzz.Oracles.expectEqual;
import static io.moraine.fuzz.Oracles.unlessRefused;

import io.moraine.core.Catalog;
import io.moraine.core.access.Access;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.gc.GcOptions;
import io.moraine.core.gc.Retention;
import io.moraine.core.merge.MergeOptions;
import io.moraine.core.revision.Paging;
import io.moraine.format.upkeep.JobMonitor;
import io.moraine.versionstore.storage.KeyValue;
import io.moraine.versionstore.storage.Space;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The records outside commits. Each input replaces one, and an operation of the catalog then reads
 * it. That may be refused, but never with an internal error.
 */
final class RecordTargets {
  private static final ErrorCode[] REFUSALS =
      Stream.of(ErrorCode.values())
          .filter(code -> code != ErrorCode.INTERNAL)
          .toArray(ErrorCode[]::new);

  private RecordTargets() {}

  /** By the start of a record's key. */
  static Map<String, Consumer<Catalog>> readers(SampleCatalog sample) {
    Consumer<Catalog> audit =
        catalog ->
            catalog
                .merges()
                .audit(
                    SampleCatalog.on(SampleCatalog.GUARDED), MergeOptions.of(SampleCatalog.BRANCH));
    Consumer<Catalog> load =
        catalog -> catalog.tables().load(Access.ALL, "main", SampleCatalog.TABLE);
    return Map.of(
        "check-pass",
        audit,
        "check-report",
        audit,
        "fence",
        catalog -> catalog.revisions().fence().state(),
        "field-ids",
        load,
        "lifetime",
        catalog ->
            catalog.lifetimes().expiryOf(catalog.revisions().requireRef(SampleCatalog.BRANCH)),
        "policy",
        catalog -> catalog.policies().history(Paging.ALL),
        "preview",
        catalog ->
            catalog.reports().file(sample.preview(), SampleCatalog.REPORT, SampleCatalog.CALLER),
        "receipt",
        SampleCatalog::createNamespaceOnce,
        "served",
        load,
        "warehouse-claim",
        catalog ->
            catalog
                .collector()
                .collect(
                    new GcOptions(Retention.DEFAULT, GcOptions.DEFAULT_GRACE, true, false),
                    JobMonitor.NONE));
  }

  static Target all(SampleCatalog sample) {
    Map<String, Consumer<Catalog>> readers = readers(sample);
    List<KeyValue> records = sample.storage().all(Space.RECORDS);
    expectEqual(
        records.stream().map(RecordTargets::kindOf).collect(Collectors.toSet()),
        readers.keySet(),
        "The set of stored kinds");
    return Target.anyOf(
        records.stream()
            .map(record -> replacing(sample, record, readers.get(kindOf(record))))
            .toList());
  }

  private static Target replacing(SampleCatalog sample, KeyValue record, Consumer<Catalog> reader) {
    return Target.ofBytes(
        Stream.of(record.value()),
        value ->
            unlessRefused(
                    () -> {
                      try (Catalog catalog =
                          sample.open(sample.storage().with(Space.RECORDS, record.key(), value))) {
                        reader.accept(catalog);
                        return catalog;
                      }
                    },
                    REFUSALS)
                .isPresent());
  }

  private static String kindOf(KeyValue record) {
    return record.key().asUtf8().split("/", -1)[0];
  }
}

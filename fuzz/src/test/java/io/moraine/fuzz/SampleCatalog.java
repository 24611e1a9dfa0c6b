package io.moraine.fuzz;

import com.fasterxml.jackson.databind.node.IntNode;
import io.moraine.core.Catalog;
import io.moraine.core.CatalogSettings;
import io.moraine.core.access.Access;
import io.moraine.core.audit.Reports;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Name;
import io.moraine.core.error.Limits;
import io.moraine.core.gc.GcOptions;
import io.moraine.core.gc.Retention;
import io.moraine.core.gc.WarehouseClaim;
import io.moraine.core.merge.MergeOptions;
import io.moraine.core.policy.Policies;
import io.moraine.core.ref.Lifetime;
import io.moraine.core.table.Tables;
import io.moraine.core.write.Caller;
import io.moraine.core.write.IdempotencyKey;
import io.moraine.core.write.WriteContext;
import io.moraine.format.check.Finding;
import io.moraine.format.metadata.ClientDeletes;
import io.moraine.format.storage.Locations;
import io.moraine.format.upkeep.JobMonitor;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.ref.Ref;
import io.moraine.versionstore.storage.Storage;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.types.Types;

/** A small catalog whose own code has stored a record of each kind. */
final class SampleCatalog {
  static final Clock CLOCK = Clock.fixed(Instant.parse("2026-03-01T12:00:00Z"), ZoneOffset.UTC);
  static final Caller CALLER = Caller.named("Zoë");
  static final Name NAMESPACE = Name.of("db");
  static final Name TABLE = NAMESPACE.child("orders");
  static final String BRANCH = "etl/größe";
  static final String GUARDED = "guarded";
  static final Reports.Report REPORT =
      new Reports.Report(
          "q",
          new Finding(true, 2L, "fine", List.of("c"), List.of(List.of(IntNode.valueOf(7)))),
          "https://ci.example/1",
          9);

  private static final Types.NestedField ID =
      Types.NestedField.optional(1, "id", Types.LongType.get());
  private static final String POLICY =
      "branches: {guarded: {checks: [{name: n, table: db.orders, not-null: id}%s]}}";

  private final MemoryStorage storage = new MemoryStorage();
  private final CatalogSettings settings;
  private final String preview;

  SampleCatalog(Path folder) {
    settings =
        new CatalogSettings(
            Locations.of(folder),
            List.of(),
            Map.of(),
            ClientDeletes.REFUSED,
            Limits.DEFAULTS,
            1 << 20);
    WarehouseClaim.disown(storage);
    try (Catalog catalog = open(storage)) {
      writeHistory(catalog);
      preview = auditAndReport(catalog);
      catalog
          .collector()
          .collect(
              new GcOptions(Retention.DEFAULT, GcOptions.DEFAULT_GRACE, false, true),
              JobMonitor.NONE);
      catalog.revisions().fence().raise(5, 7L);
    }
  }

  MemoryStorage storage() {
    return storage;
  }

  String preview() {
    return preview;
  }

  Catalog open(Storage records) {
    return new Catalog(records, settings, CLOCK);
  }

  /** Repeats as a replay of its receipt. */
  static void createNamespaceOnce(Catalog catalog) {
    IdempotencyKey key = new IdempotencyKey("once", Hash.of(Bytes.EMPTY));
    catalog
        .namespaces()
        .create(
            new WriteContext("main", CALLER, null, key, false),
            NAMESPACE,
            Map.of("owner", "Zoë", "tier", "gold"));
  }

  static WriteContext on(String branch) {
    return WriteContext.of(branch, CALLER);
  }

  private static void writeHistory(Catalog catalog) {
    createNamespaceOnce(catalog);
    catalog.refs().create(Ref.Kind.BRANCH, GUARDED, "main", CALLER);
    for (Name table : List.of(TABLE, NAMESPACE.child("v1.2"), NAMESPACE.child("gone"))) {
      catalog
          .tables()
          .create(
              on("main"),
              table,
              CreateTableRequest.builder()
                  .withName(table.last())
                  .withSchema(new Schema(ID))
                  .build());
    }
    catalog.relations().drop(on("main"), EntryKind.TABLE, NAMESPACE.child("gone"));
    catalog.refs().create(Ref.Kind.TAG, "v1.0", "main~1", CALLER);
    catalog.refs().create(Ref.Kind.BRANCH, "deleted", "main", CALLER);
    catalog.refs().delete(Set.of(Ref.Kind.BRANCH), "deleted", null, CALLER);
    catalog
        .lifetimes()
        .create(BRANCH, "main", Lifetime.parse(null, "7d", "1h", CLOCK.instant()), CALLER);
    Schema wider = new Schema(ID, Types.NestedField.optional(2, "note", Types.StringType.get()));
    catalog
        .tables()
        .commit(
            on(BRANCH),
            new Tables.Update(
                TABLE,
                new UpdateTableRequest(
                    List.of(),
                    List.of(
                        new MetadataUpdate.AddSchema(wider),
                        new MetadataUpdate.SetCurrentSchema(-1)))));
    // Now main's file is behind the mark of field ids, and is served as a twin.
    catalog.tables().load(Access.ALL, "main", TABLE);
  }

  private static String auditAndReport(Catalog catalog) {
    Policies policies = catalog.policies();
    policies.apply(policies.prepare(POLICY.formatted(""), "admin", null, null));
    catalog.merges().merge(on(GUARDED), MergeOptions.of("main"));
    policies.apply(
        policies.prepare(POLICY.formatted(", {name: q, external: true}"), "admin", "Ask CI", null));
    String preview =
        String.valueOf(
            catalog.merges().audit(on(GUARDED), MergeOptions.of(BRANCH)).verdict().preview());
    catalog.reports().file(preview, REPORT, CALLER);
    return preview;
  }
}

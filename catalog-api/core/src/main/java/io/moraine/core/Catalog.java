package io.moraine.core;

import com.github.benmanes.caffeine.cache.stats.CacheStats;
import io.moraine.core.audit.Auditor;
import io.moraine.core.audit.Reports;
import io.moraine.core.error.Limits;
import io.moraine.core.gc.Collector;
import io.moraine.core.gc.Surveys;
import io.moraine.core.gc.Verifier;
import io.moraine.core.history.Diffs;
import io.moraine.core.history.Logs;
import io.moraine.core.job.Schedules;
import io.moraine.core.keyed.Keyed;
import io.moraine.core.keyed.KeyedCommits;
import io.moraine.core.keyed.KeyedMerges;
import io.moraine.core.keyed.KeyedReads;
import io.moraine.core.keyed.Places;
import io.moraine.core.merge.Merges;
import io.moraine.core.merge.Picks;
import io.moraine.core.merge.Restores;
import io.moraine.core.merge.Workbench;
import io.moraine.core.policy.Policies;
import io.moraine.core.ref.Lifetimes;
import io.moraine.core.ref.RefManager;
import io.moraine.core.revision.Revisions;
import io.moraine.core.rows.Rows;
import io.moraine.core.table.ClientFiles;
import io.moraine.core.table.FieldIds;
import io.moraine.core.table.ImportSource;
import io.moraine.core.table.Imports;
import io.moraine.core.table.LateFiles;
import io.moraine.core.table.Namespaces;
import io.moraine.core.table.Relations;
import io.moraine.core.table.Tables;
import io.moraine.core.table.Views;
import io.moraine.core.upkeep.Upkeep;
import io.moraine.core.write.Activity;
import io.moraine.core.write.BranchGate;
import io.moraine.core.write.Committer;
import io.moraine.core.write.FileWorkers;
import io.moraine.core.write.Receipts;
import io.moraine.format.metadata.MetadataFiles;
import io.moraine.format.storage.ConfinedFileIO;
import io.moraine.format.storage.TableFiles;
import io.moraine.format.storage.Warehouse;
import io.moraine.versionstore.VersionStore;
import io.moraine.versionstore.storage.Storage;
import java.time.Clock;
import java.util.stream.Stream;

/** One catalog on one storage, which the caller opens and closes. Safe for many threads. */
public final class Catalog implements AutoCloseable {
  private final CatalogSettings settings;
  private final ConfinedFileIO io;
  private final FileWorkers workers = new FileWorkers();
  private final Activity activity = new Activity();
  private final VersionStore store;
  private final MetadataFiles files;
  private final TableFiles tableFiles;
  private final Revisions revisions;
  private final Receipts receipts;
  private final RefManager refs;
  private final Namespaces namespaces;
  private final Relations relations;
  private final Tables tables;
  private final Views views;
  private final Imports imports;
  private final Keyed keyed;
  private final Logs logs;
  private final Diffs diffs;
  private final Rows rows;
  private final Policies policies;
  private final Reports reports;
  private final Merges merges;
  private final Picks picks;
  private final Restores restores;
  private final Upkeep upkeep;
  private final Collector collector;
  private final Verifier verifier;
  private final Lifetimes lifetimes;
  private final Schedules schedules;

  public Catalog(Storage storage, CatalogSettings settings, Clock clock) {
    this.settings = settings;
    Limits limits = settings.limits();
    long treeCacheBytes = settings.cacheBytes() / 3;
    store = VersionStore.open(storage, clock, treeCacheBytes);
    io =
        new ConfinedFileIO(
            Stream.concat(Stream.of(settings.warehouse()), settings.allowedLocations().stream())
                .toList(),
            settings.ioProperties());
    Warehouse warehouse = Warehouse.open(settings.warehouse(), store.identity().id(), io);
    files = new MetadataFiles(warehouse, settings.cacheBytes() - treeCacheBytes);
    policies = new Policies(store, limits, clock);
    revisions = new Revisions(store);
    tableFiles = new TableFiles(io, settings.tableReach());
    BranchGate gate = new BranchGate(store, revisions.births(), policies, limits, activity);
    receipts = new Receipts(store, clock);
    Committer committer = new Committer(store, revisions, gate, receipts, files, limits, activity);
    refs = new RefManager(store.refs(), revisions, gate, limits);
    namespaces = new Namespaces(revisions, committer, limits);
    relations = new Relations(revisions, committer, gate, limits);
    FieldIds fieldIds = new FieldIds(store, revisions.fence(), files);
    LateFiles lateFiles = new LateFiles(warehouse, workers, clock);
    tables =
        new Tables(
            relations,
            committer,
            warehouse,
            files,
            workers,
            fieldIds,
            lateFiles,
            settings.clientDeletes(),
            limits);
    views = new Views(relations, committer, warehouse, files, lateFiles);
    imports =
        new Imports(
            new ImportSource(warehouse, files, workers, limits),
            committer,
            namespaces,
            tables,
            files,
            workers,
            fieldIds,
            lateFiles,
            limits);
    logs = new Logs(store.history(), revisions);
    diffs = new Diffs(store.history(), revisions, files, tableFiles, workers);
    rows = new Rows(revisions, files, tableFiles, limits, clock);
    reports = new Reports(store, revisions, policies, limits);
    Auditor auditor =
        new Auditor(
            store, revisions, committer, policies, reports, files, tableFiles, limits, clock);
    Workbench bench =
        new Workbench(
            store.history(),
            revisions,
            gate,
            committer,
            auditor,
            files,
            tableFiles,
            workers,
            clock);
    merges = new Merges(store.history(), store.refs(), revisions, bench);
    picks = new Picks(store.history(), revisions, committer, bench);
    restores = new Restores(store.history(), revisions, bench);
    ClientFiles clientFiles =
        new ClientFiles(warehouse, files, fieldIds, lateFiles, settings.clientDeletes());
    keyed =
        new Keyed(
            new Places(store.history(), revisions, refs),
            new KeyedReads(store.history(), revisions, clientFiles, workers),
            new KeyedCommits(revisions, committer, clientFiles, limits),
            new KeyedMerges(store.history(), revisions, merges, picks));
    upkeep = new Upkeep(revisions, tables, tableFiles, limits, clock);
    Surveys surveys = new Surveys(store, revisions, warehouse, files, limits);
    collector = new Collector(surveys, auditor, fieldIds, clock);
    verifier = new Verifier(surveys);
    lifetimes = new Lifetimes(store, refs, revisions, policies, gate, clock);
    schedules = new Schedules(store, policies, refs, revisions, clock);
  }

  public CatalogSettings settings() {
    return settings;
  }

  public Activity activity() {
    return activity;
  }

  /** For its counters. What is read or written through it passes no gate. */
  public VersionStore store() {
    return store;
  }

  public CacheStats metadataCacheStats() {
    return files.cacheStats();
  }

  public TableFiles tableFiles() {
    return tableFiles;
  }

  public Revisions revisions() {
    return revisions;
  }

  public Receipts receipts() {
    return receipts;
  }

  public RefManager refs() {
    return refs;
  }

  public Namespaces namespaces() {
    return namespaces;
  }

  public Relations relations() {
    return relations;
  }

  public Tables tables() {
    return tables;
  }

  public Views views() {
    return views;
  }

  public Imports imports() {
    return imports;
  }

  public Keyed keyed() {
    return keyed;
  }

  public Logs logs() {
    return logs;
  }

  public Diffs diffs() {
    return diffs;
  }

  public Rows rows() {
    return rows;
  }

  public Policies policies() {
    return policies;
  }

  public Reports reports() {
    return reports;
  }

  public Merges merges() {
    return merges;
  }

  public Picks picks() {
    return picks;
  }

  public Restores restores() {
    return restores;
  }

  public Upkeep upkeep() {
    return upkeep;
  }

  public Collector collector() {
    return collector;
  }

  public Lifetimes lifetimes() {
    return lifetimes;
  }

  public Schedules schedules() {
    return schedules;
  }

  public Verifier verifier() {
    return verifier;
  }

  @Override
  public void close() {
    workers.close();
    io.close();
  }
}

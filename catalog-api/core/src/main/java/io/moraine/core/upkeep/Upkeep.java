package io.moraine.core.upkeep;

import static java.util.Objects.requireNonNull;

import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.error.Limit;
import io.moraine.core.error.Limits;
import io.moraine.core.revision.Revisions;
import io.moraine.core.table.Tables;
import io.moraine.core.write.WriteContext;
import io.moraine.format.compact.CompactOptions;
import io.moraine.format.compact.Compaction;
import io.moraine.format.compact.OvertakenException;
import io.moraine.format.expire.ExpireOptions;
import io.moraine.format.expire.Expiry;
import io.moraine.format.storage.TableFiles;
import io.moraine.format.upkeep.JobMonitor;
import io.moraine.versionstore.graph.Commit;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.rest.requests.UpdateTableRequest;

/**
 * Looks after one table on one branch. Its commits change no row, so they also land on a protected
 * branch.
 */
public final class Upkeep {
  /** The commit property that says which kind of upkeep made a commit. */
  public static final String PROPERTY = "upkeep";

  /** After these, the table's other writers wait, so that they cannot starve a compaction. */
  private static final int OPEN_ATTEMPTS = 2;

  private static final int MAX_ATTEMPTS = 10;

  /** A table that is not found may have been renamed, which the next try finds out. */
  private static final Set<ErrorCode> LOST_RACES =
      Set.of(ErrorCode.COMMIT_CONFLICT, ErrorCode.BUSY, ErrorCode.TABLE_NOT_FOUND);

  private final Revisions revisions;
  private final Tables tables;
  private final TableFiles io;
  private final Limits limits;
  private final Clock clock;

  public Upkeep(Revisions revisions, Tables tables, TableFiles io, Limits limits, Clock clock) {
    this.revisions = revisions;
    this.tables = tables;
    this.io = io;
    this.limits = limits;
    this.clock = clock;
  }

  /** Rewrites files as one commit, or throws {@link CancellationException} with nothing changed. */
  public CompactResult compact(
      WriteContext context, Name table, CompactOptions options, JobMonitor monitor) {
    UUID id = requireWritable(context, table);
    TableMetadata start = load(context, table);
    try (Compaction compaction =
        Compaction.plan(start, io.of(start), options, limits.of(Limit.JOB_MEMORY_BYTES), monitor)) {
      if (options.dryRun() || !compaction.hasWork()) {
        return CompactResult.of(null, compaction.estimate());
      }
      compaction.rewrite(limits.of(Limit.JOB_THREADS));
      for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        monitor.advance(Compaction.COMMITTING, 0, JobMonitor.UNKNOWN);
        Name name = nameNow(context, id, table);
        Optional<CompactResult> result =
            tryCommit(context, name, compaction, attempt >= OPEN_ATTEMPTS);
        if (result.isPresent()) {
          return result.get();
        }
      }
      throw keptChanging(table);
    } catch (OvertakenException e) {
      throw new CatalogException(
              ErrorCode.COMMIT_CONFLICT,
              "%s changed during its compaction: %s".formatted(table, e.getMessage()))
          .withHint("Nothing was committed. Compact again.");
    } catch (CancellationException e) {
      throw e;
    } catch (RuntimeException e) {
      throw CatalogException.fromReading(e);
    }
  }

  /** Removes snapshots from the table's metadata. Garbage collection frees their files later. */
  public ExpireResult expire(WriteContext context, Name table, ExpireOptions options) {
    requireWritable(context, table);
    try {
      AtomicReference<Expiry> last =
          new AtomicReference<>(new Expiry(load(context, table), options, clock.instant()));
      Optional<Commit> commit = Optional.empty();
      if (!options.dryRun() && !requireNonNull(last.get()).expired().isEmpty()) {
        commit =
            tables.maintain(
                context,
                table,
                current -> {
                  Expiry expiry = new Expiry(current, options, clock.instant());
                  last.set(expiry);
                  return expiry.expired().isEmpty()
                      ? Optional.empty()
                      : Optional.of(expiry.request());
                },
                Map.of(PROPERTY, "expire"));
      }
      Expiry expiry = requireNonNull(last.get());
      return new ExpireResult(
          commit.map(Commit::id).orElse(null),
          expiry.expired().size(),
          expiry.keptCount(),
          expiry.notes());
    } catch (RuntimeException e) {
      throw CatalogException.fromReading(e);
    }
  }

  /** Empty if another commit got in first. */
  private Optional<CompactResult> tryCommit(
      WriteContext context, Name name, Compaction compaction, boolean writersWait) {
    AtomicReference<Compaction.Prepared> last = new AtomicReference<>();
    Function<TableMetadata, Optional<UpdateTableRequest>> prepare =
        table -> {
          compaction.refused();
          Optional<Compaction.Prepared> prepared = compaction.prepare(table);
          prepared.ifPresent(last::set);
          return prepared.map(Compaction.Prepared::request);
        };
    Optional<Commit> commit;
    try {
      Function<TableMetadata, Optional<UpdateTableRequest>> plan = prepare;
      if (!writersWait) {
        Optional<UpdateTableRequest> request = prepare.apply(load(context, name));
        plan = table -> request;
      }
      commit = tables.maintain(context, name, plan, Map.of(PROPERTY, "compact"));
    } catch (OvertakenException | CancellationException e) {
      throw e;
    } catch (RuntimeException e) {
      CatalogException failure = CatalogException.fromReading(e);
      // After a fault of the storage the commit may have landed, and its files must stay.
      if (failure.code() != ErrorCode.STORAGE_FAILURE && failure.code() != ErrorCode.INTERNAL) {
        compaction.refused();
      }
      if (LOST_RACES.contains(failure.code())) {
        return Optional.empty();
      }
      throw failure;
    }
    if (commit.isEmpty()) {
      return Optional.of(CompactResult.of(null, compaction.idle()));
    }
    Compaction.Prepared landed = requireNonNull(last.get());
    compaction.landed(landed);
    return Optional.of(CompactResult.of(commit.get().id(), landed.figures()));
  }

  /** Returns the table's id. */
  private UUID requireWritable(WriteContext context, Name table) {
    context.requireWrite(EntryKind.TABLE, table);
    revisions.requireBranch(context.revision());
    return revisions.lake(context.revision()).require(EntryKind.TABLE, table).id();
  }

  /** A rename does not stop a compaction. */
  private Name nameNow(WriteContext context, UUID id, Name before) {
    return revisions
        .lake(context.revision())
        .liveById(id)
        .map(Entry::name)
        .orElseThrow(
            () ->
                new CatalogException(
                    ErrorCode.TABLE_NOT_FOUND, before + " was dropped during its compaction"));
  }

  private TableMetadata load(WriteContext context, Name table) {
    return tables.load(context.caller().access(), context.revision(), table).metadata();
  }

  private static CatalogException keptChanging(Name table) {
    return new CatalogException(
            ErrorCode.BUSY,
            "Other commits to %s got in first %d times".formatted(table, MAX_ATTEMPTS))
        .withHint("Nothing was applied. Try again.");
  }
}

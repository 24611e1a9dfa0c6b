package io.moraine.core.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElseGet;

import io.moraine.core.access.Access;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Lake;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.error.Limit;
import io.moraine.core.error.Limits;
import io.moraine.core.revision.Paging;
import io.moraine.core.revision.Revisions;
import io.moraine.core.revision.Sight;
import io.moraine.format.metadata.MetadataFiles;
import io.moraine.format.rowdiff.FirstRows;
import io.moraine.format.rowdiff.Resources;
import io.moraine.format.rowdiff.RowChange;
import io.moraine.format.rowdiff.RowDiff;
import io.moraine.format.rowdiff.RowKey;
import io.moraine.format.rowdiff.RowShape;
import io.moraine.format.rowdiff.RowTotals;
import io.moraine.format.rowdiff.TableVersion;
import io.moraine.format.spill.ScratchFolder;
import io.moraine.format.storage.TableFiles;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.encoding.Hash;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/** Pages of row diffs, and previews. Each request runs on its caller's thread, and in memory. */
public final class Rows {
  private final Revisions revisions;
  private final MetadataFiles files;
  private final TableFiles io;
  private final Limits limits;
  private final Clock clock;
  private final Semaphore running;

  /**
   * Two revisions of a table.
   *
   * @param key columns with commas between them; empty for none, and null for the identifier fields
   */
  public record DiffRequest(String from, String to, Name table, @Nullable String key) {}

  /** A page of changes, and what holds for the whole diff. */
  public record DiffPage(
      Hash from,
      Hash to,
      Schema columns,
      List<String> key,
      List<String> addedColumns,
      List<String> droppedColumns,
      RowTotals totals,
      Paging.Result<RowChange> page) {}

  /**
   * The rows to look at.
   *
   * @param columns names with commas between them, or null for all
   */
  public record PreviewRequest(
      String revision, Name table, @Nullable String columns, @Nullable String filter) {}

  /** The first rows of a table. */
  public record Preview(Hash commit, Schema columns, List<Record> rows, boolean isTruncated) {}

  /** The subject ties a token to its table and key, under which alone its offset means anything. */
  private record Position(Hash from, Hash to, long subject, long offset) {
    Encoder encode() {
      return new Encoder().hash(from).hash(to).fixed(subject).number(offset);
    }
  }

  public Rows(Revisions revisions, MetadataFiles files, TableFiles io, Limits limits, Clock clock) {
    this.revisions = revisions;
    this.files = files;
    this.io = io;
    this.limits = limits;
    this.clock = clock;
    this.running = new Semaphore(limits.of(Limit.ROW_REQUESTS));
  }

  /** Compares the tables of this name. Where one side has none, it follows the other's renames. */
  public DiffPage diff(Access access, DiffRequest request, Paging paging) {
    Optional<Position> resumed = resume(request, paging);
    Sight fromSight = revisions.sights().look(access, request.from(), resumed.map(Position::from));
    Sight toSight = revisions.sights().look(access, request.to(), resumed.map(Position::to));
    Lake from = fromSight.require(EntryKind.TABLE, request.table());
    Lake to = toSight.require(EntryKind.TABLE, request.table());
    Position start =
        resumed.orElseGet(
            () -> new Position(from.commit().id(), to.commit().id(), subjectOf(request), 0));
    Optional<Entry> old = from.find(EntryKind.TABLE, request.table());
    Optional<Entry> now = to.find(EntryKind.TABLE, request.table());
    if (old.isEmpty() && now.isEmpty()) {
      throw notATable(
          from.occupant(EntryKind.TABLE, request.table()).isPresent() ? from : to, request.table());
    }
    Optional<Entry> before =
        old.or(
            () ->
                now.flatMap(entry -> from.liveById(entry.id())).filter(fromSight.scope()::covers));
    Optional<Entry> after =
        now.or(() -> old.flatMap(entry -> to.liveById(entry.id())).filter(toSight.scope()::covers));
    return limited(
        "`moraine diff --rows`",
        (budget, metered) -> {
          Function<Entry, TableVersion> load =
              entry -> metered.apply(files.table(entry.metadataLocation()).metadata());
          return page(
              before.map(load).orElse(null),
              after.map(load).orElse(null),
              request.key(),
              start,
              paging.limit(),
              budget);
        });
  }

  private static Optional<Position> resume(DiffRequest request, Paging paging) {
    Optional<Position> position =
        paging.position(in -> in.end(new Position(in.hash(), in.hash(), in.fixed(), in.number())));
    if (position
        .filter(start -> start.subject() != subjectOf(request) || start.offset() < 0)
        .isPresent()) {
      throw Paging.invalidToken();
    }
    return position;
  }

  private static long subjectOf(DiffRequest request) {
    return Objects.hash(request.table().toString(), "=" + request.key());
  }

  private static DiffPage page(
      @Nullable TableVersion before,
      @Nullable TableVersion after,
      @Nullable String keyText,
      Position start,
      int limit,
      RowBudget budget) {
    RowShape shape = RowDiff.shapeOf(before, after);
    RowKey key =
        keyText == null
            ? RowKey.declared(shape)
            : keyText.isEmpty() ? RowKey.NONE : RowKey.of(List.of(keyText), shape);
    // The budget refuses long before anything would spill.
    try (var scratch = new ScratchFolder();
        var diff =
            new RowDiff(
                before, after, shape, key, new Resources(scratch, Long.MAX_VALUE, 1, budget))) {
      List<RowChange> items = new ArrayList<>();
      for (long at = 0; items.size() < limit && diff.hasNext(); at++) {
        RowChange change = diff.next();
        if (at >= start.offset()) {
          if (!budget.fitsReply(
              Stream.concat(
                  Stream.ofNullable(change.before()), Stream.ofNullable(change.after())))) {
            break;
          }
          items.add(change);
        }
      }
      RowTotals totals = diff.finish();
      var next = new Position(start.from, start.to, start.subject, start.offset + items.size());
      return new DiffPage(
          start.from(),
          start.to(),
          shape.schema(),
          key.names(),
          before == null ? List.of() : shape.missingFrom(before.columns()),
          before == null ? List.of() : shape.leftOutOf(before.columns()),
          totals,
          new Paging.Result<>(
              items, next.offset < totals.changes() ? Paging.tokenOf(next.encode()) : null));
    }
  }

  public Preview preview(Access access, PreviewRequest request, int limit) {
    Lake lake =
        revisions
            .sights()
            .look(access, request.revision())
            .require(EntryKind.TABLE, request.table());
    Entry entry =
        lake.find(EntryKind.TABLE, request.table())
            .orElseThrow(() -> notATable(lake, request.table()));
    return limited(
        "`moraine cat`",
        (budget, metered) -> {
          // A scan leaves the manifest list in its snapshot, which must not be the cached one.
          String location = entry.metadataLocation();
          TableMetadata copy =
              TableMetadataParser.fromJson(
                  location, new String(files.table(location).json(), UTF_8));
          FirstRows scan = FirstRows.of(metered.apply(copy), request.columns(), request.filter());
          List<Record> rows = new ArrayList<>();
          boolean isTruncated =
              scan.offer(
                  row -> rows.size() < limit && budget.fitsReply(Stream.of(row)) && rows.add(row),
                  budget);
          return new Preview(lake.commit().id(), scan.columns(), rows, isTruncated);
        });
  }

  private <T> T limited(
      String command, BiFunction<RowBudget, Function<TableMetadata, TableVersion>, T> work) {
    String hint = command + " has no such limit, because it reads the files itself.";
    if (!running.tryAcquire()) {
      throw limits
          .exceeded(Limit.ROW_REQUESTS, "This would be one more request for rows")
          .withCode(ErrorCode.BUSY)
          .withHint("Try again shortly. " + hint);
    }
    var budget = new RowBudget(limits, clock, hint);
    try {
      return work.apply(
          budget, table -> new TableVersion(table, new MeteredFileIO(io.of(table), budget)));
    } catch (RuntimeException e) {
      throw requireNonNullElseGet(budget.refusal(), () -> CatalogException.fromReading(e));
    } finally {
      running.release();
    }
  }

  private static CatalogException notATable(Lake lake, Name name) {
    return lake.find(EntryKind.VIEW, name).isPresent()
        ? new CatalogException(
            ErrorCode.TABLE_NOT_FOUND, name + " is a view, which has no rows of its own")
        : lake.notFound(name);
  }
}

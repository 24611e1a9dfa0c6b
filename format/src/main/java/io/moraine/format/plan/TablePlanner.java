package io.moraine.format.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.moraine.format.rows.DataException;
import io.moraine.format.scan.WholeFiles;
import io.moraine.format.storage.LocationRefusedException;
import io.moraine.format.storage.WarehouseException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * Plans scans of one version of a table. A request's faults are {@link DataException}s. Nothing is
 * left behind in the metadata, which may be shared.
 */
public final class TablePlanner {
  /** Each plan task repeats the filter. */
  private static final int MAX_TOKEN_CHARS = 1 << 20;

  private final TableMetadata table;
  private final FileIO io;
  private final PageLimits limits;

  public TablePlanner(TableMetadata table, FileIO io, PageLimits limits) {
    this.table = table;
    this.io = new WholeFiles(io);
    this.limits = limits;
  }

  /** Pins the spec's {@code PlanTableScanRequest} to snapshots and a schema. It reads no file. */
  public PlanToken plan(ObjectNode request) {
    Query.Asked asked = Query.of(table, request);
    Query query = asked.query();
    List<Snapshot> snapshots =
        query
            .snapshotsIn(table)
            .orElseThrow(
                () ->
                    new DataException(
                        "The snapshot %d is not an ancestor of %d"
                            .formatted(query.afterSnapshotId(), query.snapshotId())));
    var plan = new PlanToken(query, fingerprint(snapshots), Part.WHOLE, asked.rows());
    if (plan.toString().length() > MAX_TOKEN_CHARS) {
      throw new DataException("The filter is over 768 KiB", "Let the engine plan this scan.");
    }
    return plan;
  }

  /** Whether the token is this table's, and the table still has all that was planned. */
  public boolean knows(PlanToken token) {
    Query query = token.query();
    Schema schema = table.schemasById().get(query.schemaId());
    if (schema == null
        || token.toString().length() > 2 * MAX_TOKEN_CHARS
        || !query
            .snapshotsIn(table)
            .map(this::fingerprint)
            .equals(Optional.of(token.fingerprint()))) {
      return false;
    }
    try {
      Binder.bind(schema.asStruct(), query.filter(), query.isCaseSensitive());
      return true;
    } catch (RuntimeException forged) {
      return false;
    }
  }

  /** The first files of a token that it {@link #knows}, and tasks for the rest. */
  public Page page(PlanToken token) {
    return new PageReader(table, io, limits, token, token.query().snapshotsIn(table).orElseThrow())
        .read();
  }

  private String fingerprint(List<Snapshot> snapshots) {
    String lists =
        snapshots.stream()
            .map(snapshot -> snapshot.snapshotId() + " " + snapshot.manifestListLocation())
            .collect(Collectors.joining("\n", table.uuid(), ""));
    // A partition value whose column was dropped is sent as null, which a client that still has the
    // column would take for the value.
    List<Integer> untyped =
        table.specs().stream()
            .flatMap(spec -> spec.partitionType().fields().stream())
            .filter(field -> field.type().typeId() == Type.TypeID.UNKNOWN)
            .map(Types.NestedField::fieldId)
            .distinct()
            .sorted()
            .toList();
    return UUID.nameUUIDFromBytes((lists + untyped).getBytes(UTF_8)).toString();
  }

  static RuntimeException unreadable(ManifestFile manifest, Exception failure) {
    return failure instanceof DataException || failure instanceof LocationRefusedException
        ? (RuntimeException) failure
        : new WarehouseException("read the manifest", manifest.path(), failure);
  }
}

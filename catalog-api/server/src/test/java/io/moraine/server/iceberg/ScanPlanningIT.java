package io.moraine.server.iceberg;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.format.storage.LocalFileIO;
import io.moraine.server.http.Reply;
import io.moraine.server.http.Rest;
import io.moraine.server.http.SharedServer;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Iceberg's Java client, planning in the server and planning by itself. */
@ExtendWith(SharedServer.class)
class ScanPlanningIT {
  private static final Schema SCHEMA =
      new Schema(optional(1, "id", Types.LongType.get()), optional(2, "day", Types.DateType.get()));
  private static final TableIdentifier NAME = TableIdentifier.of("db", "t");
  private static final String PLAN = Rest.TABLES + "/t/plan";

  @Test
  void bothPlansGiveTheSameTasksAndRows(Rest rest) throws IOException {
    try (RESTCatalog local = catalog(rest, "client");
        RESTCatalog remote = catalog(rest, "server")) {
      Table table =
          local.createTable(NAME, SCHEMA, PartitionSpec.builderFor(SCHEMA).month("day").build());
      DataFile january = append(table, 1, 1, 2, 3);
      long first = table.currentSnapshot().snapshotId();
      String commit = rest.tip().id();
      DataFile february = append(table, 2, 4, 5, 6);
      var writers =
          new GenericFileWriterFactory.Builder(table)
              .equalityFieldIds(new int[] {1})
              .equalityDeleteRowSchema(SCHEMA.select("id"))
              .build();
      var byPosition =
          writers.newPositionDeleteWriter(newFile(table), table.spec(), january.partition());
      var byKey =
          writers.newEqualityDeleteWriter(newFile(table), table.spec(), february.partition());
      try (byPosition;
          byKey) {
        byPosition.write(PositionDelete.<Record>create().set(january.location(), 0));
        byKey.write(GenericRecord.create(SCHEMA.select("id")).copy("id", 5L));
      }
      table
          .newRowDelta()
          .addDeletes(byPosition.toDeleteFile())
          .addDeletes(byKey.toDeleteFile())
          .commit();
      Table planned = remote.loadTable(NAME);

      assertThat(planned.newScan().getClass().getSimpleName()).isEqualTo("RESTTableScan");
      assertThat(ids(IcebergGenerics.read(planned))).containsExactly(2L, 3L, 4L, 6L);
      for (Expression filter :
          List.of(
              Expressions.greaterThanOrEqual("day", "2026-02-01"),
              Expressions.lessThan("day", "2026-02-05"),
              Expressions.in("id", 2, 5),
              Expressions.equal(Expressions.month("day"), 672))) {
        assertThat(tasks(planned.newScan().filter(filter)))
            .isNotEmpty()
            .isEqualTo(tasks(table.newScan().filter(filter)));
      }
      assertThat(
              ids(IcebergGenerics.read(planned).where(Expressions.lessThan("day", "2026-02-05"))))
          .containsExactly(2L, 3L, 4L);
      assertThat(ids(IcebergGenerics.read(planned).useSnapshot(first))).containsExactly(1L, 2L, 3L);
      assertThat(
              ids(IcebergGenerics.read(remote.loadTable(TableIdentifier.of("db", "t@" + commit)))))
          .containsExactly(1L, 2L, 3L);
    }
  }

  @Test
  void aLargeScanIsFetchedInParts(Rest rest) throws IOException {
    try (RESTCatalog local = catalog(rest, "client");
        RESTCatalog remote = catalog(rest, "server")) {
      Table table = local.createTable(NAME, SCHEMA);
      AppendFiles append = table.newFastAppend();
      for (int file = 0; file < 12_000; file++) {
        append.appendFile(
            DataFiles.builder(table.spec())
                .withPath(table.location() + "/" + file + ".parquet")
                .withRecordCount(1)
                .withFileSizeInBytes(1)
                .build());
      }
      append.commit();

      assertThat(tasks(remote.loadTable(NAME).newScan()))
          .hasSize(12_000)
          .isEqualTo(tasks(table.newScan()));
      assertThat(rest.post(PLAN, "{}").json().get("plan-tasks")).hasSize(1);
    }
  }

  @Test
  void aPlanIdIsPinnedAndOpensNoOtherTable(Rest rest) throws IOException {
    try (RESTCatalog local = catalog(rest, "client")) {
      Table table = local.createTable(NAME, SCHEMA);
      Rest before = rest.fork("before");
      append(table, 1, 1);
      Reply plan = rest.post(PLAN, "{}").expect(200);
      String id = plan.at("/plan-id");
      append(table, 1, 2);
      rest.createTable("other");

      assertThat(rest.get(PLAN + "/" + id).expect(200).at("/file-scan-tasks"))
          .isEqualTo(plan.at("/file-scan-tasks"));
      rest.delete(PLAN + "/" + id).expect(204);
      before.get(PLAN + "/" + id).expect(404, "NoSuchPlanIdException");
      rest.get(Rest.TABLES + "/other/plan/" + id).expect(404, "NoSuchPlanIdException");
      rest.delete(PLAN + "/unknown").expect(404, "NoSuchPlanIdException");
      rest.post(Rest.TABLES + "/other/tasks", "{'plan-task':'%s'}".formatted(id))
          .expect(404, "NoSuchPlanTaskException");
      rest.post(Rest.TABLES + "/missing/plan", "{}").expect(404, "NoSuchTableException");
      rest.post(PLAN, "{'snapshot-id':1}").expectIcebergError(400).saying("no snapshot 1");

      String manyValues =
          "{'filter':{'type':'in','term':'id','values':%s}}"
              .formatted(IntStream.range(0, 2000).boxed().toList());
      rest.delete(PLAN + "/" + rest.post(PLAN, manyValues).at("/plan-id")).expect(204);
    }
  }

  private static RESTCatalog catalog(Rest rest, String mode) {
    var catalog = new RESTCatalog();
    catalog.initialize(
        "lake",
        Map.of(
            "uri",
            rest.server().icebergUrl().toString(),
            "warehouse",
            rest.revision(),
            "io-impl",
            LocalFileIO.class.getName(),
            "scan-planning-mode",
            mode));
    return catalog;
  }

  /** A file of one month, in which each row's id is also its day. */
  private static DataFile append(Table table, int month, int... ids) throws IOException {
    var partition = new PartitionData(table.spec().partitionType());
    if (table.spec().isPartitioned()) {
      partition.set(0, (2026 - 1970) * 12 + month - 1);
    }
    var writer =
        new GenericFileWriterFactory.Builder(table)
            .build()
            .newDataWriter(newFile(table), table.spec(), partition);
    try (writer) {
      for (int id : ids) {
        writer.write(
            GenericRecord.create(SCHEMA)
                .copy("id", (long) id, "day", LocalDate.of(2026, month, id)));
      }
    }
    table.newAppend().appendFile(writer.toDataFile()).commit();
    return writer.toDataFile();
  }

  private static EncryptedOutputFile newFile(Table table) {
    return EncryptedFiles.plainAsEncryptedOutput(
        table.io().newOutputFile(table.location() + "/" + UUID.randomUUID() + ".parquet"));
  }

  private static List<String> tasks(TableScan scan) throws IOException {
    List<String> tasks = new ArrayList<>();
    try (var planned = scan.planFiles()) {
      planned.forEach(
          task ->
              tasks.add(
                  List.of(
                          task.file().location(),
                          task.file().partition(),
                          task.residual(),
                          task.deletes().stream().map(DeleteFile::location).sorted().toList())
                      .toString()));
    }
    return tasks.stream().sorted().toList();
  }

  private static List<Long> ids(IcebergGenerics.ScanBuilder scan) throws IOException {
    List<Long> ids = new ArrayList<>();
    try (var rows = scan.build()) {
      rows.forEach(row -> ids.add(row.get(0, Long.class)));
    }
    return ids.stream().sorted().toList();
  }
}

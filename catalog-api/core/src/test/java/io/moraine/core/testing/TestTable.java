package io.moraine.core.testing;

import io.moraine.core.entry.Name;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFiles;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.ReplacePartitions;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.Transactions;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;

/**
 * A table on one revision, written with real Parquet as engines write it. Each call loads the table
 * anew and makes at most one catalog commit.
 */
public final class TestTable {
  private final TestLake lake;
  private final String revision;
  private final Name name;

  TestTable(TestLake lake, String revision, Name name) {
    this.lake = lake;
    this.revision = revision;
    this.name = name;
  }

  /** Iceberg's own table, for schema changes and all else that has no helper here. */
  public BaseTable iceberg() {
    return new BaseTable(new ClientOperations(lake, revision, name), name.toString(), report -> {});
  }

  public TableMetadata metadata() {
    return iceberg().operations().current();
  }

  public long snapshotId() {
    return metadata().currentSnapshot().snapshotId();
  }

  /** The sorted rows, from Iceberg's stock reader. */
  public List<Row> rows() {
    return RowReader.rows(IcebergGenerics.read(iceberg()));
  }

  public List<StoredRow> storedRows() {
    return lake.reader().read(iceberg().newScan());
  }

  /** Writes a data file for each partition, for the caller to commit. */
  public List<DataFile> write(Row... rows) {
    return new FileWriters(iceberg()).newRows(List.of(rows));
  }

  public TestTable append(Row... rows) {
    Table table = iceberg();
    commit(table.newAppend(), table, rows);
    return this;
  }

  /** Appends without merging manifests, as streaming writers do. */
  public TestTable fastAppend(Row... rows) {
    Table table = iceberg();
    commit(table.newFastAppend(), table, rows);
    return this;
  }

  private static void commit(AppendFiles append, Table table, Row... rows) {
    new FileWriters(table).newRows(List.of(rows)).forEach(append::appendFile);
    append.commit();
  }

  /** Removes every file that holds a matching row, and returns all rows that go with them. */
  public List<Row> deleteFilesWith(Predicate<Row> where) {
    Table table = iceberg();
    List<StoredRow> rows = job(table).rowsOfFilesWith(where);
    if (!rows.isEmpty()) {
      DeleteFiles delete = table.newDelete();
      FileWriters.filesOf(rows).forEach(delete::deleteFile);
      delete.commit();
    }
    return rows.stream().map(StoredRow::row).toList();
  }

  public TestTable delete(WriteMode mode, Predicate<Row> where) {
    Table table = iceberg();
    job(table).change(table, mode, where, row -> Optional.empty(), List.of());
    return this;
  }

  /** An SQL UPDATE or, with inserts, a MERGE. */
  public TestTable update(
      WriteMode mode, Predicate<Row> where, UnaryOperator<Row> change, Row... inserts) {
    Table table = iceberg();
    job(table).change(table, mode, where, row -> Optional.of(change.apply(row)), List.of(inserts));
    return this;
  }

  /** An equality delete on id and part, in these rows' partitions. */
  public TestTable equalityDelete(Row... rows) {
    job(iceberg()).upsert(List.of(rows), List.of());
    return this;
  }

  /** An equality delete on id alone, in all partitions. */
  public TestTable equalityDeleteIds(long... ids) {
    job(iceberg()).deleteIds(Arrays.stream(ids).mapToObj(id -> Row.row(id, "", "")).toList());
    return this;
  }

  /** Flink's upsert: an equality delete on id and part, and the rows, in one snapshot. */
  public TestTable upsert(Row... rows) {
    job(iceberg()).upsert(List.of(rows), List.of(rows));
    return this;
  }

  /** A dynamic overwrite of the partitions that these rows fall into. */
  public TestTable overwritePartitions(Row... rows) {
    Table table = iceberg();
    ReplacePartitions replace = table.newReplacePartitions();
    new FileWriters(table).newRows(List.of(rows)).forEach(replace::addFile);
    replace.commit();
    return this;
  }

  /** An overwrite by filter, which Iceberg refuses if a file holds this part beside another. */
  public TestTable overwrite(String part, Row... rows) {
    Table table = iceberg();
    OverwriteFiles overwrite =
        table.newOverwrite().overwriteByRowFilter(Expressions.equal("part", part));
    new FileWriters(table).newRows(List.of(rows)).forEach(overwrite::addFile);
    overwrite.commit();
    return this;
  }

  /**
   * PyIceberg's overwrite: a copy-on-write delete and an append, as two snapshots of one commit.
   */
  public TestTable deleteThenAppend(Predicate<Row> where, Row... rows) {
    Table table = iceberg();
    Transaction transaction = table.newTransaction();
    job(table)
        .change(
            transaction.table(),
            WriteMode.COPY_ON_WRITE,
            where,
            row -> Optional.empty(),
            List.of());
    commit(transaction.newFastAppend(), table, rows);
    transaction.commitTransaction();
    return this;
  }

  /** REPLACE TABLE AS SELECT. */
  public TestTable replace(TableShape shape, Row... rows) {
    ClientOperations operations = new ClientOperations(lake, revision, name).replacing();
    TableMetadata base = operations.current();
    TableMetadata empty =
        base.buildReplacement(
            shape.schema(),
            shape.spec(),
            SortOrder.unsorted(),
            base.location(),
            shape.properties());
    Transaction transaction =
        Transactions.replaceTableTransaction(name.toString(), operations, empty);
    commit(transaction.newAppend(), transaction.table(), rows);
    transaction.commitTransaction();
    return this;
  }

  public TestTable rollbackTo(long snapshotId) {
    iceberg().manageSnapshots().rollbackTo(snapshotId).commit();
    return this;
  }

  /** Rewrites all data files into one for each partition. */
  public TestTable compact() {
    maintenance().startCompaction(row -> true).run();
    return this;
  }

  public Maintenance maintenance() {
    return new Maintenance(iceberg(), lake.reader());
  }

  public TestTable addColumn(String column, Type type) {
    iceberg().updateSchema().addColumn(column, type).commit();
    return this;
  }

  public TestTable set(String property, String value) {
    iceberg().updateProperties().set(property, value).commit();
    return this;
  }

  public TestTable upgradeTo(int formatVersion) {
    return set(TableProperties.FORMAT_VERSION, String.valueOf(formatVersion));
  }

  private Job job(Table table) {
    return new Job(table, lake.reader());
  }
}

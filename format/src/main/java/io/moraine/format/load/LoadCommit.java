package io.moraine.format.load;

import io.moraine.format.load.SchemaFit.Addition;
import io.moraine.format.merge.DeclaredOverwrite;
import io.moraine.format.write.NewFiles;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.ReplacePartitions;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Expressions;

/**
 * Commits a load's files. An append lands on top of whatever came meanwhile; an overwrite never
 * removes rows that arrived after the load began.
 */
final class LoadCommit {
  private static final int MAX_ATTEMPTS = 10;

  private final Destination destination;
  private final LoadRequest.Mode mode;
  private final List<Addition> additions;
  private final List<DataFile> files;

  LoadCommit(
      Destination destination,
      LoadRequest.Mode mode,
      List<Addition> additions,
      List<DataFile> files) {
    this.destination = destination;
    this.mode = mode;
    this.additions = additions;
    this.files = files;
  }

  /**
   * Throws {@link CommitFailedException} if it lost a race.
   *
   * @param begun the transaction under whose schema the files were written
   */
  Snapshot run(Transaction begun, NewFiles names) {
    for (int attempt = 1; ; attempt++) {
      Transaction transaction =
          destination.start().map(start -> resume(start, begun.table().schema())).orElse(begun);
      Snapshot snapshot = stage(transaction);
      names.keep();
      try {
        transaction.commitTransaction();
        return snapshot;
      } catch (CommitFailedException
          | AlreadyExistsException
          | NoSuchTableException
          | ValidationException e) {
        names.release();
        if (destination.start().isEmpty()) {
          throw new CommitFailedException("It was created during the load");
        } else if (attempt == MAX_ATTEMPTS) {
          throw new CommitFailedException("It kept changing during %d attempts", attempt);
        }
      } catch (BadRequestException | ForbiddenException e) {
        names.release();
        throw e;
      }
    }
  }

  /** A transaction on the table as it is now, if the files still fit it. */
  private Transaction resume(Table start, Schema written) {
    Table now =
        destination
            .current()
            .filter(table -> table.uuid().equals(start.uuid()))
            .orElseThrow(
                () -> new CommitFailedException("It was dropped or renamed during the load"));
    if (!now.schema().sameSchema(start.schema())) {
      throw new CommitFailedException("Its columns changed during the load");
    } else if (!start.spec().equals(now.specs().get(start.spec().specId()))
        || (mode == LoadRequest.Mode.OVERWRITE_PARTITIONS && !now.spec().equals(start.spec()))) {
      throw new CommitFailedException("Its partitioning changed during the load");
    }
    Transaction transaction = Destination.evolve(now, additions);
    if (!transaction.table().schema().sameSchema(written)) {
      throw new CommitFailedException(
          "Another branch took the ids of the new columns during the load");
    }
    return transaction;
  }

  private Snapshot stage(Transaction transaction) {
    Optional<Long> since =
        destination.start().map(Table::currentSnapshot).map(Snapshot::snapshotId);
    SnapshotUpdate<?> update =
        switch (mode) {
          case APPEND -> {
            AppendFiles append = transaction.newAppend();
            files.forEach(append::appendFile);
            yield append;
          }
          case OVERWRITE -> {
            OverwriteFiles overwrite =
                transaction
                    .newOverwrite()
                    .overwriteByRowFilter(Expressions.alwaysTrue())
                    .conflictDetectionFilter(Expressions.alwaysTrue())
                    .validateNoConflictingData()
                    .set(DeclaredOverwrite.PROPERTY, "true");
            since.ifPresent(overwrite::validateFromSnapshot);
            files.forEach(overwrite::addFile);
            yield overwrite;
          }
          case OVERWRITE_PARTITIONS -> {
            if (files.isEmpty()) {
              yield transaction.newAppend();
            }
            ReplacePartitions replace =
                transaction.newReplacePartitions().validateNoConflictingData();
            since.ifPresent(replace::validateFromSnapshot);
            files.forEach(replace::addFile);
            yield replace;
          }
        };
    try {
      update.set("engine-name", "moraine");
      update.commit();
    } catch (ValidationException e) {
      throw new CommitFailedException(
          e, "It got rows during the load that the overwrite would remove");
    }
    return transaction.table().currentSnapshot();
  }
}

package io.moraine.versionstore.commit;

import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.ChangeRecord;
import io.moraine.versionstore.graph.Commit;
import io.moraine.versionstore.graph.History;
import io.moraine.versionstore.ref.Ref;
import io.moraine.versionstore.ref.RefMove;
import io.moraine.versionstore.storage.Expectation;
import io.moraine.versionstore.storage.Space;
import io.moraine.versionstore.storage.Storage;
import io.moraine.versionstore.storage.Write;
import io.moraine.versionstore.tree.Tree;
import io.moraine.versionstore.tree.TreeBatch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A run of commits on one branch that goes to disk in one write. */
final class CommitBatch {
  private final Storage storage;
  private final History history;
  private final TreeBatch trees;
  private final Ref start;
  private final List<Write> writes = new ArrayList<>();
  private final Map<Bytes, Expectation> storedRecords = new HashMap<>();
  private final Map<Bytes, RecordUpdate> updatedRecords = new HashMap<>();
  private Ref branch;
  private Commit head;

  CommitBatch(Storage storage, History history, TreeBatch trees, Ref start) {
    this.storage = storage;
    this.history = history;
    this.trees = trees;
    this.start = start;
    this.branch = start;
    this.head = history.commits().get(start.commit());
  }

  /**
   * Adds a commit after the earlier ones. The outcome counts once {@link #publish} succeeds. After
   * an exception the batch holds nothing of the commit, and can go on.
   */
  CommitOutcome add(CommitRequest request, long nowMillis) {
    Tree tree = trees.at(head.root());
    List<Precondition> failed =
        request.preconditions().stream()
            .filter(condition -> !condition.holds(branch, tree))
            .toList();
    if (!failed.isEmpty()) {
      return new CommitOutcome.Rejected(failed);
    }
    for (RecordUpdate update : request.records()) {
      if (!Objects.equals(currentRecord(update.key()), update.expected())) {
        return new CommitOutcome.RecordChanged(update.key());
      }
    }

    List<Commit> parents = new ArrayList<>(List.of(head));
    request.mergedParents().forEach(id -> parents.add(history.commits().get(id)));
    Hash root = trees.apply(head.root(), request.edits());
    Commit commit =
        Commit.create(parents, root, Math.max(nowMillis, branch.updatedAtMillis()), request.info());
    List<Write> added = new ArrayList<>();
    added.add(commit.toWrite());
    added.add(RefMove.ofCommit(branch, commit).toWrite());
    request.changes().forEach(change -> added.add(ChangeRecord.of(change, commit).toWrite()));

    writes.addAll(added);
    request.records().stream()
        .filter(update -> !Objects.equals(update.expected(), update.value()))
        .forEach(update -> updatedRecords.put(update.key(), update));
    head = commit;
    branch = branch.advancedTo(commit);
    return new CommitOutcome.Committed(commit);
  }

  /** Returns false, having stored nothing, if the branch or a record changed since it was read. */
  boolean publish() {
    if (branch.equals(start)) {
      return true;
    }
    List<Expectation> expectations = new ArrayList<>(storedRecords.values());
    expectations.add(start.toExpectation());
    writes.addAll(trees.writes());
    updatedRecords.values().forEach(update -> writes.add(update.toWrite()));
    writes.add(branch.toWrite());
    if (!storage.publish(expectations, writes)) {
      return false;
    }
    trees.forgetReplaced();
    trees.markStored();
    return true;
  }

  private @Nullable Bytes currentRecord(Bytes key) {
    RecordUpdate updated = updatedRecords.get(key);
    if (updated != null) {
      return updated.value();
    }
    return storedRecords
        .computeIfAbsent(
            key, unread -> new Expectation(Space.RECORDS, key, storage.get(Space.RECORDS, key)))
        .value();
  }
}

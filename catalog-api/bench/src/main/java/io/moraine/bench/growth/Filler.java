package io.moraine.bench.growth;

import io.moraine.bench.RestTables;
import io.moraine.bench.Threads;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Keys;
import io.moraine.core.entry.Lake;
import io.moraine.core.entry.Name;
import io.moraine.core.revision.Revisions;
import io.moraine.versionstore.VersionStore;
import io.moraine.versionstore.commit.CommitOutcome;
import io.moraine.versionstore.commit.CommitRequest;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.Change;
import io.moraine.versionstore.graph.CommitInfo;
import io.moraine.versionstore.ref.Ref;
import io.moraine.versionstore.ref.RefName;
import io.moraine.versionstore.storage.RocksStorage;
import io.moraine.versionstore.tree.Edit;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * Grows the store of a stopped server directly, which through its API would take hours. The trees,
 * commits, change records and reflog are real. The filler tables all share one metadata file.
 */
final class Filler implements AutoCloseable {
  private static final RefName MAIN = new RefName("main");
  private static final CommitInfo INFO = CommitInfo.of("filler", "Append 1,000 rows to a table");
  private static final int TABLES_PER_COMMIT = 10_000;
  private static final int WRITERS = 128;

  private final RocksStorage storage;
  private final VersionStore store;
  private final Entry model;

  /** The store must have the table with the number 0. */
  Filler(Path data) {
    storage = RocksStorage.open(data.resolve("store"));
    store = VersionStore.open(storage, Clock.systemUTC(), 256 << 20);
    model = head().require(EntryKind.TABLE, nameOf(0));
  }

  private static Name nameOf(int index) {
    return Name.of(RestTables.NAMESPACE, RestTables.nameOf(index));
  }

  private Lake head() {
    return new Revisions(store).lake(MAIN.value());
  }

  void addTables(int from, int to) {
    for (int first = from; first < to; first += TABLES_PER_COMMIT) {
      List<Edit> edits = new ArrayList<>();
      List<Change> changes = new ArrayList<>();
      for (int index = first; index < Math.min(to, first + TABLES_PER_COMMIT); index++) {
        Entry entry =
            new Entry(
                EntryKind.TABLE,
                UUID.randomUUID(),
                nameOf(index),
                UUID.randomUUID(),
                model.content());
        edits.add(new Edit(entry.nameKey(), entry.encode()));
        edits.add(new Edit(Keys.ofId(entry.id()), Keys.idValueOf(entry)));
        changes.add(changeTo(entry, List.of()));
      }
      commit(edits, changes);
    }
  }

  /** Commits that each change one of the 128 tables from a number on. */
  void addCommits(int count, int firstTable) {
    Lake start = head();
    Entry[] tables =
        IntStream.range(0, WRITERS)
            .mapToObj(i -> start.require(EntryKind.TABLE, nameOf(firstTable + i)))
            .toArray(Entry[]::new);
    Threads.share(
        WRITERS,
        count,
        writer -> {
          Entry before = tables[writer];
          Entry after =
              new Entry(
                  before.kind(), before.id(), before.name(), UUID.randomUUID(), before.content());
          commit(
              List.of(new Edit(after.nameKey(), after.encode())),
              List.of(changeTo(after, List.of(before.change()))));
          tables[writer] = after;
        });
  }

  void addBranches(String prefix, int count) {
    Hash commit = head().commit().id();
    AtomicInteger number = new AtomicInteger();
    Threads.share(
        WRITERS,
        count,
        writer -> {
          RefName name = new RefName(prefix + number.getAndIncrement());
          if (store.refs().create(name, Ref.Kind.BRANCH, commit, INFO).isEmpty()) {
            throw new IllegalStateException(name + " exists");
          }
        });
  }

  private static Change changeTo(Entry entry, List<UUID> predecessors) {
    return new Change(
        entry.change(), Change.Kind.EDIT, predecessors, null, entry.encode(), Change.Omitted.NONE);
  }

  private void commit(List<Edit> edits, List<Change> changes) {
    CommitOutcome outcome =
        store.commit(
            MAIN, new CommitRequest(INFO, List.of(), edits, List.of(), changes, List.of()));
    if (!(outcome instanceof CommitOutcome.Committed)) {
      throw new IllegalStateException(outcome.toString());
    }
  }

  @Override
  public void close() {
    storage.close();
  }
}

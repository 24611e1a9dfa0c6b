package io.moraine.versionstore.commit;

import static java.util.Objects.requireNonNull;

import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.graph.History;
import io.moraine.versionstore.ref.Ref;
import io.moraine.versionstore.ref.RefName;
import io.moraine.versionstore.ref.Refs;
import io.moraine.versionstore.storage.Space;
import io.moraine.versionstore.storage.Storage;
import io.moraine.versionstore.storage.StorageException;
import io.moraine.versionstore.tree.Trees;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * Group commit. The first writer of a branch writes for all who wait, then hands that job to the
 * next in line. The queue only saves syncs: the storage's check of the ref keeps commits correct.
 */
public final class CommitQueues {
  private static final int MAX_BATCH_COMMITS = 128;

  /** A batch loses only to a reset, a deletion or another process, each of which made progress. */
  private static final int MAX_ATTEMPTS = 100;

  private final Storage storage;
  private final Refs refs;
  private final Trees trees;
  private final History history;
  private final Clock clock;

  /** Guarded by itself. A queue exists while it has a writer, and its first writer leads. */
  private final Map<RefName, Deque<Writer>> queues = new HashMap<>();

  public CommitQueues(Storage storage, Refs refs, Trees trees, History history, Clock clock) {
    this.storage = storage;
    this.refs = refs;
    this.trees = trees;
    this.history = history;
    this.clock = clock;
  }

  /** Blocks until the commit is on disk or refused. After an exception its fate is unknown. */
  public CommitOutcome commit(RefName branch, CommitRequest request) {
    Writer writer = new Writer(request, new CompletableFuture<>(), new CompletableFuture<>());
    synchronized (queues) {
      Deque<Writer> queue = queues.computeIfAbsent(branch, name -> new ArrayDeque<>());
      queue.add(writer);
      if (queue.size() == 1) {
        writer.leads().complete(true);
      }
    }
    if (writer.leads().join()) {
      lead(branch);
    }
    try {
      return writer.outcome().join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  /** The commits that wait or are being written, on all branches. */
  public int depth() {
    synchronized (queues) {
      return queues.values().stream().mapToInt(Deque::size).sum();
    }
  }

  private void lead(RefName branch) {
    Deque<Writer> queue;
    List<Writer> batch;
    synchronized (queues) {
      queue = requireNonNull(queues.get(branch));
      batch = queue.stream().limit(MAX_BATCH_COMMITS).toList();
    }
    try {
      storage.inTurn(Space.REFS, Bytes.utf8(branch.value()), () -> write(branch, batch));
    } catch (RuntimeException | Error e) {
      batch.forEach(writer -> writer.outcome().completeExceptionally(e));
    } finally {
      synchronized (queues) {
        batch.forEach(writer -> queue.removeFirst());
        if (queue.isEmpty()) {
          queues.remove(branch);
        } else {
          queue.getFirst().leads().complete(true);
        }
      }
      batch.forEach(writer -> writer.leads().complete(false));
    }
  }

  /** Gives every writer its outcome, or throws. */
  private void write(RefName name, List<Writer> writers) {
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      Optional<Ref> branch = refs.find(name).filter(ref -> ref.kind() == Ref.Kind.BRANCH);
      if (branch.isEmpty()) {
        writers.forEach(writer -> writer.outcome().complete(new CommitOutcome.NoSuchBranch()));
        return;
      }
      CommitBatch batch = new CommitBatch(storage, history, trees.newBatch(), branch.get());
      List<Runnable> replies = new ArrayList<>();
      for (Writer writer : writers) {
        try {
          CommitOutcome outcome = batch.add(writer.request(), clock.millis());
          replies.add(() -> writer.outcome().complete(outcome));
        } catch (RuntimeException e) {
          // One writer's broken request must not fail those who happen to wait with it.
          replies.add(() -> writer.outcome().completeExceptionally(e));
        }
      }
      if (batch.publish()) {
        replies.forEach(Runnable::run);
        return;
      }
    }
    throw new StorageException(
        "%s was moved from outside %d times in a row".formatted(name, MAX_ATTEMPTS), null);
  }

  private record Writer(
      CommitRequest request,
      CompletableFuture<Boolean> leads,
      CompletableFuture<CommitOutcome> outcome) {}
}

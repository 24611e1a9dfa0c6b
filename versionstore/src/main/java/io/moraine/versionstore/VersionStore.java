package io.moraine.versionstore;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.stats.CacheStats;
import io.moraine.versionstore.commit.CommitOutcome;
import io.moraine.versionstore.commit.CommitQueues;
import io.moraine.versionstore.commit.CommitRequest;
import io.moraine.versionstore.commit.RecordUpdate;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.ChangeRecord;
import io.moraine.versionstore.graph.Commit;
import io.moraine.versionstore.graph.CommitInfo;
import io.moraine.versionstore.graph.History;
import io.moraine.versionstore.ref.Ref;
import io.moraine.versionstore.ref.RefMove;
import io.moraine.versionstore.ref.RefName;
import io.moraine.versionstore.ref.Refs;
import io.moraine.versionstore.storage.Expectation;
import io.moraine.versionstore.storage.ForwardingStorage;
import io.moraine.versionstore.storage.KeyValue;
import io.moraine.versionstore.storage.Scans;
import io.moraine.versionstore.storage.Space;
import io.moraine.versionstore.storage.Storage;
import io.moraine.versionstore.storage.Write;
import io.moraine.versionstore.tree.StoredNodes;
import io.moraine.versionstore.tree.Tree;
import io.moraine.versionstore.tree.TreeBatch;
import io.moraine.versionstore.tree.Trees;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A history of sorted maps with branches and tags. Safe for many threads. */
public final class VersionStore {
  /** Raised whenever a version writes something that its predecessor would misread. */
  public static final int FORMAT_VERSION = 1;

  private static final RefName DEFAULT_BRANCH = new RefName("main");

  private final Storage storage;
  private final StoreIdentity identity;
  private final Clock clock;
  private final Refs refs;
  private final Trees trees;
  private final History history;
  private final CommitQueues queues;

  private VersionStore(Storage storage, StoreIdentity identity, Clock clock, long cacheBytes) {
    this.storage = storage;
    this.identity = identity;
    this.clock = clock;
    refs = new Refs(storage, clock);
    trees = new Trees(storage, cacheBytes - cacheBytes / 8);
    history = new History(storage, cacheBytes / 8);
    queues = new CommitQueues(storage, refs, trees, history, clock);
  }

  private VersionStore(VersionStore original, Storage view) {
    storage = view;
    identity = original.identity;
    clock = original.clock;
    refs = new Refs(view, clock);
    trees = original.trees;
    history = original.history.on(view);
    queues = new CommitQueues(view, refs, trees, history, clock);
  }

  /** Opens a store; an empty one gets a root commit and {@code main}. The caller closes storage. */
  public static VersionStore open(Storage storage, Clock clock, long cacheBytes) {
    if (storage.get(Space.STORE, StoreIdentity.KEY) == null) {
      initialize(storage, clock);
    }
    Bytes identity = requireNonNull(storage.get(Space.STORE, StoreIdentity.KEY));
    return new VersionStore(storage, StoreIdentity.decode(identity), clock, cacheBytes);
  }

  private static void initialize(Storage storage, Clock clock) {
    CommitInfo info = CommitInfo.of("moraine", "Create the catalog");
    Commit root = Commit.create(List.of(), Trees.EMPTY_ROOT, clock.millis(), info);
    long time = root.timeMillis();
    // Losing to another process is as good as winning.
    storage.publish(
        List.of(new Expectation(Space.STORE, StoreIdentity.KEY, null)),
        List.of(
            new Write(
                Space.STORE,
                StoreIdentity.KEY,
                new StoreIdentity(UUID.randomUUID(), DEFAULT_BRANCH).encode()),
            root.toWrite(),
            new Ref(DEFAULT_BRANCH, Ref.Kind.BRANCH, root.id(), 1, 1, time).toWrite(),
            new RefMove(
                    DEFAULT_BRANCH,
                    time,
                    1,
                    Ref.Kind.BRANCH,
                    RefMove.Operation.CREATE,
                    null,
                    root.id(),
                    info.author(),
                    info.message())
                .toWrite()));
  }

  public StoreIdentity identity() {
    return identity;
  }

  public Clock clock() {
    return clock;
  }

  public Refs refs() {
    return refs;
  }

  public History history() {
    return history;
  }

  /** Whether other processes may be using this store. */
  public boolean isShared() {
    return storage.isShared();
  }

  /** The commits that wait or are being written by this process, on all branches. */
  public int queuedCommits() {
    return queues.depth();
  }

  public CacheCounts treeCacheCounts() {
    return countsOf(trees.cacheStats());
  }

  public CacheCounts commitCacheCounts() {
    return countsOf(history.cacheStats());
  }

  private static CacheCounts countsOf(CacheStats stats) {
    return new CacheCounts(stats.hitCount(), stats.missCount());
  }

  /**
   * The same store, in which every write also expects the guard, and throws once that has stopped
   * holding. It shares the caches, and is not for commits.
   */
  public VersionStore guardedBy(RecordUpdate guard, Supplier<RuntimeException> whenLost) {
    return new VersionStore(
        this,
        new ForwardingStorage(storage) {
          @Override
          public boolean publish(List<Expectation> expectations, List<Write> writes) {
            List<Expectation> all = new ArrayList<>(expectations);
            all.add(guard.toExpectation());
            boolean isPublished = super.publish(all, writes);
            if (!isPublished && !Objects.equals(record(guard.key()), guard.expected())) {
              throw whenLost.get();
            }
            return isPublished;
          }
        });
  }

  public StoredNodes nodes() {
    return new StoredNodes(storage);
  }

  /** Hashes every node and commit, reports those that differ, and returns how many there are. */
  public long checkHashes(LongConsumer onProgress, Consumer<String> onProblem) {
    long count = 0;
    for (Space space : List.of(Space.NODES, Space.COMMITS)) {
      for (Iterator<KeyValue> all = Scans.of(storage, space, Bytes.EMPTY).iterator();
          all.hasNext(); ) {
        KeyValue stored = all.next();
        boolean isNode = space == Space.NODES;
        if (!Hash.of(isNode ? StoredNodes.unmarked(stored.value()) : stored.value())
            .bytes()
            .equals(stored.key())) {
          onProblem.accept(
              "The %s %s does not have its hash"
                  .formatted(isNode ? "tree node" : "commit", stored.key()));
        }
        onProgress.accept(++count);
      }
    }
    return count;
  }

  public Tree tree(Commit commit) {
    return trees.at(commit.root());
  }

  /** Blocks until the commit is on disk or refused. After an exception its fate is unknown. */
  public CommitOutcome commit(RefName branch, CommitRequest request) {
    return queues.commit(branch, request);
  }

  /**
   * Stores a commit that no ref points to yet; empty unless the guard holds. The request's own
   * preconditions and records are left out.
   */
  public Optional<Commit> commitDetached(Commit parent, CommitRequest request, RecordUpdate guard) {
    TreeBatch batch = trees.newBatch();
    List<Commit> parents = new ArrayList<>(List.of(parent));
    request.mergedParents().forEach(id -> parents.add(history.commits().get(id)));
    Commit commit =
        Commit.create(
            parents, batch.apply(parent.root(), request.edits()), clock.millis(), request.info());
    List<Write> writes = new ArrayList<>(batch.writes());
    writes.add(commit.toWrite());
    request.changes().forEach(change -> writes.add(ChangeRecord.of(change, commit).toWrite()));
    if (!storage.publish(List.of(guard.toExpectation()), writes)) {
      return Optional.empty();
    }
    batch.markStored();
    return Optional.of(commit);
  }

  /** A record that stands outside all commits. */
  public @Nullable Bytes record(Bytes key) {
    return storage.get(Space.RECORDS, key);
  }

  /** All records whose keys start with the prefix, in order. */
  public Stream<KeyValue> records(Bytes prefix) {
    return Scans.of(storage, Space.RECORDS, prefix);
  }

  /** Updates records without a commit: all of them, or none if one is not as expected. */
  public boolean updateRecords(List<RecordUpdate> updates) {
    return storage.publish(
        updates.stream().map(RecordUpdate::toExpectation).toList(),
        updates.stream().map(RecordUpdate::toWrite).toList());
  }
}

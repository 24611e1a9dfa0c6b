package io.moraine.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.core.access.Access;
import io.moraine.core.entry.Content;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Keys;
import io.moraine.core.entry.Name;
import io.moraine.core.error.Limits;
import io.moraine.core.merge.MergeOptions;
import io.moraine.core.merge.MergeOutcome;
import io.moraine.core.merge.MergeOutcome.Status;
import io.moraine.core.revision.Fence;
import io.moraine.core.revision.Paging;
import io.moraine.core.write.Caller;
import io.moraine.core.write.WriteContext;
import io.moraine.format.metadata.ClientDeletes;
import io.moraine.format.storage.Locations;
import io.moraine.versionstore.VersionStore;
import io.moraine.versionstore.commit.CommitRequest;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.Change;
import io.moraine.versionstore.graph.CommitInfo;
import io.moraine.versionstore.ref.Ref;
import io.moraine.versionstore.ref.RefName;
import io.moraine.versionstore.storage.ForwardingStorage;
import io.moraine.versionstore.storage.KeyValue;
import io.moraine.versionstore.storage.RocksStorage;
import io.moraine.versionstore.storage.Space;
import io.moraine.versionstore.storage.Storage;
import io.moraine.versionstore.tree.Edit;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** In a catalog of 100,000 entries, what an operation reads follows what it changes. */
class CatalogCostTest {
  private static final int ENTRIES = 100_000;
  private static final int CHANGED = 10;
  private static final Caller CALLER = Caller.named("test");

  @TempDir static Path folder;
  private static CountingStorage storage;
  private static Catalog catalog;

  @BeforeAll
  static void fill() {
    storage = new CountingStorage(RocksStorage.open(folder.resolve("store")));
    VersionStore store = VersionStore.open(storage, Clock.systemUTC(), 0);
    List<Edit> edits = new ArrayList<>();
    List<Change> changes = new ArrayList<>();
    for (int i = 0; i < ENTRIES; i++) {
      Entry entry =
          new Entry(
              EntryKind.NAMESPACE,
              Entry.namespaceId(name(i)),
              name(i),
              new UUID(0, i),
              new Content.Properties(Map.of()));
      edits.add(new Edit(entry.nameKey(), entry.encode()));
      edits.add(new Edit(Keys.ofId(entry.id()), Keys.idValueOf(entry)));
      changes.add(
          new Change(
              entry.change(),
              Change.Kind.EDIT,
              List.of(),
              null,
              entry.encode(),
              Change.Omitted.NONE));
    }
    store.commit(
        new RefName("main"),
        new CommitRequest(
            CommitInfo.of("test", "Fill"), List.of(), edits, List.of(), changes, List.of()));
    // With no cache, every look at a node is a read.
    catalog =
        new Catalog(
            storage,
            new CatalogSettings(
                Locations.of(folder.resolve("warehouse")),
                List.of(),
                Map.of(),
                ClientDeletes.REFUSED,
                Limits.DEFAULTS,
                0),
            Clock.systemUTC());
  }

  @AfterAll
  static void close() {
    catalog.close();
    storage.close();
  }

  @Test
  void aBranchReadsNoTree() {
    assertThat(readsOf(() -> branch("empty"))).isLessThanOrEqualTo(8);
  }

  @Test
  void aCommitReadsAFewPaths() {
    branch("one");

    assertThat(readsOf(() -> change("one", 54_321))).isLessThanOrEqualTo(30);
  }

  @Test
  void diffAndMergeReadAFewPathsForEachChange() {
    branch("left");
    branch("right");
    for (int i = 0; i < CHANGED; i++) {
      change("left", i * 9973);
      change("right", i * 9973 + 5000);
    }

    long diffReads =
        readsOf(
            () ->
                assertThat(
                        catalog
                            .diffs()
                            .between(Access.ALL, "left", "right", Paging.ALL)
                            .page()
                            .items())
                    .hasSize(2 * CHANGED));
    long mergeReads =
        readsOf(
            () -> {
              MergeOutcome outcome =
                  catalog.merges().merge(WriteContext.of("left", CALLER), MergeOptions.of("right"));
              assertThat(outcome.status()).isEqualTo(Status.MERGED);
              assertThat(outcome.steps()).hasSize(CHANGED);
            });

    assertThat(diffReads).isLessThanOrEqualTo(25 * 2 * CHANGED);
    assertThat(mergeReads).isLessThanOrEqualTo(60 * CHANGED);
  }

  @Test
  void aMergeDoesNotReadWhatTheTargetGainedSinceTheFork() {
    branch("busy");
    change("busy", 1);
    catalog.refs().create(Ref.Kind.BRANCH, "old", "busy", CALLER);
    change("old", 2);
    change("old", 3);
    advance("busy", 2000);

    long reads = readsOf(() -> assertThat(merge("old", "busy").steps()).hasSize(2));

    assertThat(reads).isLessThanOrEqualTo(500);
    assertThat(merge("old", "busy").status()).isEqualTo(Status.ALREADY_MERGED);
  }

  @Test
  void anExpiredForkDoesNotDrawInWhatTheTargetChanged() {
    branch("trunk");
    change("trunk", 20);
    Hash fork = catalog.store().refs().find(new RefName("trunk")).orElseThrow().commit();
    catalog.refs().create(Ref.Kind.BRANCH, "daily", "trunk", CALLER);
    change("daily", 21);
    merge("daily", "trunk");
    for (int i = 0; i < 200; i++) {
      change("trunk", 1000 + 400 * i);
    }
    Fence fence = new Fence(catalog.store());
    Fence.State run = fence.raise();
    fence.condemn(List.of(fork), run);
    assertThat(fence.expireCondemned(run, commit -> false)).isOne();
    change("daily", 22);

    long reads = readsOf(() -> assertThat(merge("daily", "trunk").steps()).hasSize(1));

    assertThat(reads).isLessThanOrEqualTo(500);
  }

  @Test
  void aForkThatAResetDroppedIsNoBase() {
    branch("reset");
    change("reset", 11);
    catalog.refs().create(Ref.Kind.BRANCH, "survivor", "reset", CALLER);
    change("survivor", 12);
    catalog.refs().reset("reset", "main", null, CALLER);
    advance("reset", 10);

    assertThat(merge("survivor", "reset").steps())
        .extracting(step -> step.name())
        .containsExactlyInAnyOrder(name(11), name(12));
  }

  private static MergeOutcome merge(String source, String target) {
    return catalog.merges().merge(WriteContext.of(target, CALLER), MergeOptions.of(source));
  }

  private static void advance(String branch, int commits) {
    var empty = CommitRequest.of(CommitInfo.of("test", "Nothing"), List.of(), List.of());
    for (int i = 0; i < commits; i++) {
      catalog.store().commit(new RefName(branch), empty);
    }
  }

  private static Name name(int index) {
    return Name.of("space_%06d".formatted(index));
  }

  private static void branch(String name) {
    catalog.refs().create(Ref.Kind.BRANCH, name, "main", CALLER);
  }

  private static void change(String branch, int index) {
    catalog
        .namespaces()
        .updateProperties(
            WriteContext.of(branch, CALLER), name(index), Map.of("owner", branch), List.of());
  }

  private static long readsOf(Runnable operation) {
    long before = storage.reads.sum();
    operation.run();
    return storage.reads.sum() - before;
  }

  private static final class CountingStorage extends ForwardingStorage {
    private final LongAdder reads = new LongAdder();

    CountingStorage(Storage real) {
      super(real);
    }

    @Override
    public Bytes get(Space space, Bytes key) {
      reads.increment();
      return super.get(space, key);
    }

    @Override
    public List<KeyValue> scan(Space space, Bytes prefix, Bytes from, int limit) {
      List<KeyValue> found = super.scan(space, prefix, from, limit);
      reads.add(1L + found.size());
      return found;
    }
  }
}

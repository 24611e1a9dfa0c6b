package io.moraine.versionstore;

import static io.moraine.versionstore.encoding.Bytes.utf8;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.versionstore.commit.CommitOutcome;
import io.moraine.versionstore.commit.CommitRequest;
import io.moraine.versionstore.commit.Precondition;
import io.moraine.versionstore.commit.RecordUpdate;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.Change;
import io.moraine.versionstore.graph.Commit;
import io.moraine.versionstore.graph.CommitInfo;
import io.moraine.versionstore.ref.Ref;
import io.moraine.versionstore.ref.RefMove;
import io.moraine.versionstore.ref.RefName;
import io.moraine.versionstore.storage.ObservedStorage;
import io.moraine.versionstore.tree.Edit;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;

/** A new store for each test, under a clock that the test sets. */
public abstract class StoreFixture {
  protected static final RefName MAIN = new RefName("main");
  protected static final RefName ETL = new RefName("etl");
  protected static final CommitInfo INFO = CommitInfo.of("ada", "Load");

  protected final AtomicLong nowMillis = new AtomicLong(1000);
  protected final ObservedStorage storage = new ObservedStorage();
  protected final VersionStore store = VersionStore.open(storage, clock(), 1 << 20);

  @AfterEach
  void closeStorage() {
    storage.close();
  }

  protected final Clock clock() {
    InstantSource source = () -> Instant.ofEpochMilli(nowMillis.get());
    return source.withZone(ZoneOffset.UTC);
  }

  /** A second server on the same database. It has no cache, so it sees only what is stored. */
  protected VersionStore otherServer() {
    return VersionStore.open(storage.unobserved(), clock(), 0);
  }

  protected static CommitRequest put(String key, String value, Precondition... preconditions) {
    return CommitRequest.of(
        INFO, List.of(preconditions), List.of(new Edit(utf8(key), utf8(value))));
  }

  protected static CommitRequest put(String key, RecordUpdate... records) {
    return new CommitRequest(
        INFO, List.of(), put(key, "1").edits(), List.of(), List.of(), List.of(records));
  }

  protected static CommitRequest merge(Hash source, Change... changes) {
    return new CommitRequest(
        INFO, List.of(), List.of(), List.of(source), List.of(changes), List.of());
  }

  protected static Commit landed(CommitOutcome outcome) {
    assertThat(outcome).isInstanceOf(CommitOutcome.Committed.class);
    return ((CommitOutcome.Committed) outcome).commit();
  }

  protected Commit commit(RefName branch, CommitRequest request) {
    return landed(store.commit(branch, request));
  }

  protected Ref ref(RefName name) {
    return store.refs().find(name).orElseThrow();
  }

  protected Ref branchFromMain(RefName name) {
    return store.refs().create(name, Ref.Kind.BRANCH, ref(MAIN).commit(), INFO).orElseThrow();
  }

  protected List<RefMove> reflog(RefName name) {
    return store.refs().log(name, Long.MAX_VALUE, Long.MAX_VALUE, Integer.MAX_VALUE);
  }

  protected Map<String, String> contents(RefName branch) {
    VersionStore reader = otherServer();
    return reader
        .tree(reader.history().commits().get(ref(branch).commit()))
        .scan(Bytes.EMPTY, Bytes.EMPTY)
        .collect(Collectors.toMap(entry -> entry.key().asUtf8(), entry -> entry.value().asUtf8()));
  }
}

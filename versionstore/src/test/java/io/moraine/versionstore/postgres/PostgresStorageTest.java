package io.moraine.versionstore.postgres;

import static io.moraine.versionstore.encoding.Bytes.utf8;
import static io.moraine.versionstore.storage.Space.RECORDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.testkit.PostgresServer;
import io.moraine.testkit.Relay;
import io.moraine.versionstore.StoreIdentity;
import io.moraine.versionstore.Threads;
import io.moraine.versionstore.VersionStore;
import io.moraine.versionstore.commit.CommitRequest;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.graph.Commit;
import io.moraine.versionstore.graph.CommitInfo;
import io.moraine.versionstore.ref.RefName;
import io.moraine.versionstore.storage.Expectation;
import io.moraine.versionstore.storage.ForwardingStorage;
import io.moraine.versionstore.storage.Snapshot;
import io.moraine.versionstore.storage.Storage;
import io.moraine.versionstore.storage.StorageContract;
import io.moraine.versionstore.storage.StorageException;
import io.moraine.versionstore.storage.Write;
import io.moraine.versionstore.tree.Edit;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresStorageTest extends StorageContract {
  private static final Bytes KEY = utf8("the-key");
  private static final Bytes GUARD = utf8("guard");
  private static final Bytes ONE = utf8("1");
  private static final List<Expectation> ABSENT = List.of(new Expectation(RECORDS, KEY, null));
  private static final List<Write> SET = List.of(new Write(RECORDS, KEY, ONE));

  private static PostgresServer postgres;
  private static String url;

  @BeforeAll
  static void start() throws SQLException {
    postgres = PostgresServer.start();
    url = postgres.newDatabase();
    postgres.sql(url, "alter role moraine set synchronous_commit = off");
    postgres.sql(url, "alter role moraine set default_transaction_isolation = 'repeatable read'");
    try (Connection connection = PostgresUrl.parse(url).connect()) {
      PostgresStorage.install(connection);
    }
  }

  @AfterEach
  void empty() {
    postgres.sql(url, "delete from version_store");
  }

  @AfterAll
  static void aStandbyIsRefused() {
    if (postgres != null) {
      try (PostgresServer server = postgres;
          Storage storage = open(url)) {
        server.restartAsStandby();
        assertThatThrownBy(() -> storage.get(RECORDS, KEY)).hasMessageContaining("it is a standby");
      }
    }
  }

  @Override
  protected Storage open() {
    return open(url);
  }

  private static Storage open(String address) {
    return new PostgresStorage(PostgresUrl.parse(address), 4);
  }

  @Test
  void anAcknowledgedWriteOutlivesACrashThoughTheRoleTurnsSyncingOff() {
    try (Storage storage = open();
        Snapshot snapshot = storage.snapshot()) {
      assertThat(storage.publish(ABSENT, SET)).isTrue();
      postgres.crash();
      assertThatThrownBy(() -> storage.get(RECORDS, KEY))
          .isInstanceOf(StorageException.class)
          .hasMessageNotContaining(PostgresServer.PASSWORD);
      postgres.restart();

      assertThat(storage.get(RECORDS, KEY)).isEqualTo(ONE);
      assertThatThrownBy(() -> snapshot.read(RECORDS, KEY, 1)).isInstanceOf(StorageException.class);
    }
  }

  @Test
  void aLostReplyIsAnUnknownOutcomeForAWriteAndNoMatterForARead() {
    try (Relay relay = Relay.to(postgres.port());
        Storage storage = open(relay.reroute(url))) {
      relay.loseReplyTo(KEY.asUtf8());
      assertThatThrownBy(() -> storage.publish(ABSENT, SET))
          .isInstanceOf(StorageException.class)
          .hasMessageContaining("may or may not have happened");

      relay.loseReplyTo(KEY.asUtf8());
      assertThat(storage.get(RECORDS, KEY)).isEqualTo(ONE);
    }
  }

  @Test
  void aGuardHoldsUpItsWriterAndNoOtherWhoExpectsIt() throws Exception {
    List<Expectation> guard = List.of(new Expectation(RECORDS, GUARD, null));
    try (Storage storage = open();
        Connection slow = PostgresUrl.parse(url).connect()) {
      slow.setAutoCommit(false);
      new Publication(guard, SET).applyOn(slow);

      assertThat(
              storage.publish(
                  guard, List.of(new Write(RECORDS, ONE, ONE), new Write(RECORDS, GUARD, null))))
          .isTrue();
      var writer =
          CompletableFuture.supplyAsync(
              () -> storage.publish(List.of(), List.of(new Write(RECORDS, GUARD, ONE))));
      while (postgres.sql(url, "select 1 from pg_locks where not granted").isEmpty()) {
        assertThat(writer).isNotDone();
      }
      slow.commit();
      assertThat(writer.get()).isTrue();
    }
  }

  @Test
  void serversThatShareABranchTakeTurnsAndLoseNoCommit() {
    RefName main = new RefName("main");
    AtomicInteger lostRaces = new AtomicInteger();
    Set<StoreIdentity> identities = ConcurrentHashMap.newKeySet();
    Threads.inParallel(
        3,
        server -> {
          try (Storage storage = open()) {
            identities.add(VersionStore.open(storage, Clock.systemUTC(), 0).identity());
            Storage counted =
                new ForwardingStorage(storage) {
                  @Override
                  public boolean publish(List<Expectation> expectations, List<Write> writes) {
                    boolean hasWon = super.publish(expectations, writes);
                    lostRaces.addAndGet(hasWon ? 0 : 1);
                    return hasWon;
                  }
                };
            VersionStore store = VersionStore.open(counted, Clock.systemUTC(), 1 << 20);
            for (int i = 0; i < 30; i++) {
              List<Edit> edits = List.of(new Edit(utf8(server + "/" + i), ONE));
              store.commit(main, CommitRequest.of(CommitInfo.of("ada", "Load"), List.of(), edits));
            }
          }
        });

    assertThat(identities).hasSize(1);
    // A turn that a busy machine stalls is given up, so a few races may still happen.
    assertThat(lostRaces).hasValueLessThan(5);
    try (Storage storage = open()) {
      VersionStore store = VersionStore.open(storage, Clock.systemUTC(), 1 << 20);
      Commit head = store.history().commits().get(store.refs().find(main).orElseThrow().commit());
      assertThat(store.tree(head).scan(Bytes.EMPTY, Bytes.EMPTY)).hasSize(90);

      VersionStore.open(storage, Clock.systemUTC(), 0).history().deleteCommits(List.of(head.id()));
      assertThat(store.history().findCommit(head.id()))
          .as("cached, and deleted elsewhere")
          .isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "postgres://ada:hunter2@db/lake",
        "jdbc:postgresql://ada:hunter2@db/lake",
        "jdbc:postgresql://db?password=hunter2",
        "jdbc:postgresql://db/lake;password=hunter2",
        "jdbc:postgresql://db/lake?password=%hunter2"
      })
  void aBadUrlIsRefusedWithoutItsPassword(String text) {
    assertThatThrownBy(() -> PostgresUrl.parse(text))
        .isInstanceOf(IllegalArgumentException.class)
        .hasNoCause()
        .hasMessageNotContaining("hunter2");
  }
}

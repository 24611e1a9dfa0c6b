package io.moraine.core.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.versionstore.VersionStore;
import io.moraine.versionstore.commit.RecordUpdate;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.storage.RocksStorage;
import io.moraine.versionstore.storage.Storage;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReceiptsTest {
  private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
  private static final IdempotencyKey KEY = new IdempotencyKey("k", Hash.parse("aa".repeat(32)));

  @TempDir Path folder;

  @Test
  void pinsTheStoredFormat() {
    try (Storage storage = RocksStorage.open(folder)) {
      Receipts receipts = at(storage, Instant.ofEpochMilli(1000));
      RecordUpdate refusal =
          receipts.ofRefusal(KEY, new CatalogException(ErrorCode.BUSY, "m").withHint("h"));

      assertThat(refusal.key().asUtf8()).isEqualTo("receipt/k");
      assertThat(refusal.value())
          .hasToString("01e807" + "aa".repeat(32) + "010442555359" + "016d" + "010168");
      assertThat(receipts.ofSuccess(KEY, "r").value())
          .hasToString("01e807" + "aa".repeat(32) + "00" + "0172" + "00");
    }
  }

  @Test
  void outliveTheirPromisedLifetimeAndThenGo() {
    try (Storage storage = RocksStorage.open(folder)) {
      VersionStore.open(storage, Clock.systemUTC(), 0)
          .updateRecords(List.of(at(storage, START).ofSuccess(KEY, "result")));

      at(storage, START.plus(Receipts.PROMISED_LIFETIME.multipliedBy(2))).removeExpired();
      assertThat(at(storage, START).replay(KEY)).contains("result");
      at(storage, START.plus(Duration.ofDays(2))).removeExpired();
      assertThat(at(storage, START).replay(KEY)).isEmpty();
    }
  }

  private static Receipts at(Storage storage, Instant now) {
    Clock clock = Clock.fixed(now, ZoneOffset.UTC);
    return new Receipts(VersionStore.open(storage, clock, 0), clock);
  }
}

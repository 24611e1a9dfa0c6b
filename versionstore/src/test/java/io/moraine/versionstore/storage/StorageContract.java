package io.moraine.versionstore.storage;

import static io.moraine.versionstore.encoding.Bytes.utf8;
import static io.moraine.versionstore.storage.Space.RECORDS;
import static io.moraine.versionstore.storage.Space.REFS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.versionstore.Threads;
import io.moraine.versionstore.encoding.Bytes;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every {@link Storage} must do. A backend's test extends this. */
public abstract class StorageContract {
  private static final Bytes A = utf8("a");
  private static final Bytes B = utf8("b");
  private static final Bytes ONE = utf8("1");
  private static final Bytes TWO = utf8("2");

  private Storage storage;

  /** Opens the running test's database, which is empty the first time. */
  protected abstract Storage open();

  @BeforeEach
  void openStorage() {
    storage = open();
  }

  @AfterEach
  void closeStorage() {
    storage.close();
  }

  @Test
  void appliesWritesInOrder() {
    write(set(A, ONE), set(A, TWO), set(B, ONE), set(B, null));

    assertThat(storage.get(RECORDS, A)).isEqualTo(TWO);
    assertThat(storage.get(RECORDS, B)).isNull();
  }

  @Test
  void tellsAnEmptyValueFromAbsence() {
    write(set(Bytes.EMPTY, Bytes.EMPTY));

    assertThat(storage.get(RECORDS, Bytes.EMPTY)).isEqualTo(Bytes.EMPTY);
    assertThat(storage.publish(List.of(expect(Bytes.EMPTY, null)), List.of())).isFalse();
    assertThat(storage.publish(List.of(expect(A, Bytes.EMPTY)), List.of())).isFalse();
  }

  @Test
  void keepsSpacesApart() {
    for (Space space : Space.values()) {
      write(new Write(space, A, utf8(space.name())));
    }
    for (Space space : Space.values()) {
      assertThat(storage.scan(space, Bytes.EMPTY, Bytes.EMPTY, 10))
          .containsExactly(new KeyValue(A, utf8(space.name())));
    }
  }

  @Test
  void scansAPrefixInUnsignedOrder() {
    for (String key : List.of("ff", "0180", "01", "02", "01ff", "0100", "017f", "00", "ffff")) {
      write(set(hex(key), ONE));
    }

    assertThat(scan("01", "", 10)).containsExactly("01", "0100", "017f", "0180", "01ff");
    assertThat(scan("01", "017f", 2)).containsExactly("017f", "0180");
    assertThat(scan("01", "0181", 10)).containsExactly("01ff");
    assertThat(scan("ff", "", 10)).containsExactly("ff", "ffff");
    assertThat(scan("01", "02", 10)).isEmpty();
    assertThat(scan("", "", 0)).isEmpty();
  }

  @Test
  void keysOfAnyLengthAreKeptApartAndInOrder() {
    byte[] noise = new byte[9000];
    new Random(1).nextBytes(noise);
    String stem = HexFormat.of().formatHex(noise);
    List<String> keys = new ArrayList<>();
    for (int bytes : List.of(1999, 2000, 2001, 9000)) {
      for (String end : List.of("", "00", "7f", "80", "ff", "ff00")) {
        keys.add(stem.substring(0, 2 * bytes) + end);
      }
    }
    keys.forEach(key -> write(set(hex(key), hex(key))));
    List<String> sorted = keys.stream().sorted().toList();

    for (String key : keys) {
      assertThat(storage.get(RECORDS, hex(key))).isEqualTo(hex(key));
      assertThat(storage.publish(List.of(expect(hex(key), null)), List.of())).isFalse();
      assertThat(scan(key, "", 100))
          .isEqualTo(sorted.stream().filter(k -> k.startsWith(key)).toList());
      List<String> rest = sorted.stream().filter(k -> k.compareTo(key) >= 0).toList();
      assertThat(scan("", key, 3)).isEqualTo(rest.stream().limit(3).toList());
      try (Snapshot snapshot = storage.snapshot()) {
        assertThat(snapshot.read(RECORDS, hex(key), 1 << 20))
            .map(found -> found.key().toString())
            .isEqualTo(rest);
      }
    }
  }

  @Test
  void aLargeWriteIsCheckedAndAppliedWhole() {
    List<Bytes> keys = IntStream.range(0, 20_000).mapToObj(i -> utf8("k" + i)).toList();
    List<Expectation> absent = keys.stream().map(key -> expect(key, null)).toList();
    List<Write> writes = keys.stream().map(key -> set(key, ONE)).toList();
    write(set(keys.get(19_999), TWO));
    assertThat(storage.publish(absent, writes)).isFalse();
    write(set(keys.get(19_999), null));
    assertThat(storage.publish(absent, writes)).isTrue();
    assertThat(Scans.of(storage, RECORDS, Bytes.EMPTY).count()).isEqualTo(20_000);
  }

  @Test
  void anObjectThatIsWrittenAgainIsNeverDeletedAsItWas() {
    for (int round = 0; round < 50; round++) {
      write(new Write(Space.NODES, A, ONE));
      Threads.inParallel(
          2,
          i ->
              storage.publish(
                  i == 0 ? List.of() : List.of(new Expectation(Space.NODES, A, ONE)),
                  List.of(new Write(Space.NODES, A, i == 0 ? TWO : null))));
      assertThat(storage.get(Space.NODES, A)).isEqualTo(TWO);
    }
  }

  @Test
  void writersOfTheSameKeysInAnyOrderDoNotDeadlock() {
    Threads.inParallel(
        4,
        thread -> {
          Random random = new Random(thread);
          for (int round = 0; round < 25; round++) {
            List<Write> writes = new ArrayList<>();
            for (int i = 0; i < 12; i++) {
              Space space = thread % 2 == 0 || i % 2 == 0 ? Space.NODES : RECORDS;
              writes.add(
                  new Write(
                      space,
                      utf8("k" + random.nextInt(12)),
                      random.nextInt(30) == 0 ? null : utf8("v" + round)));
            }
            assertThat(storage.publish(List.of(), writes)).isTrue();
          }
        });
  }

  @Test
  void writesOnlyIfEveryExpectationHolds() {
    write(set(A, ONE));
    List<Write> writes = List.of(set(A, TWO), new Write(REFS, B, TWO));

    assertThat(storage.publish(List.of(expect(A, ONE), expect(B, ONE)), writes)).isFalse();
    assertThat(storage.publish(List.of(expect(A, TWO), expect(B, null)), writes)).isFalse();
    assertThat(storage.publish(List.of(expect(A, null)), writes)).isFalse();
    assertThat(storage.get(RECORDS, A)).isEqualTo(ONE);
    assertThat(storage.get(REFS, B)).isNull();

    assertThat(storage.publish(List.of(expect(A, ONE), expect(B, null)), writes)).isTrue();
    assertThat(storage.get(RECORDS, A)).isEqualTo(TWO);
    assertThat(storage.get(REFS, B)).isEqualTo(TWO);
  }

  @Test
  void losesNoUpdateAmongRacingWriters() {
    write(set(A, utf8("0")));

    Threads.inParallel(
        4,
        thread -> {
          for (int done = 0; done < 25; ) {
            Bytes old = storage.get(RECORDS, A);
            Bytes next = utf8(Integer.toString(Integer.parseInt(old.asUtf8()) + 1));
            done += storage.publish(List.of(expect(A, old)), List.of(set(A, next))) ? 1 : 0;
          }
        });

    assertThat(storage.get(RECORDS, A)).isEqualTo(utf8("100"));
  }

  @Test
  void admitsOneOfTwoWritersThatExpectEachOthersAbsence() {
    for (int round = 0; round < 25; round++) {
      List<Bytes> keys = List.of(utf8(round + "/a"), utf8(round + "/b"));

      Threads.inParallel(
          2,
          i ->
              storage.publish(
                  List.of(expect(keys.get(1 - i), null)), List.of(set(keys.get(i), ONE))));

      assertThat(storage.scan(RECORDS, utf8(round + "/"), Bytes.EMPTY, 2)).hasSize(1);
    }
  }

  @Test
  void aSnapshotSeesNoLaterWriteEvenBeforeItsFirstRead() {
    write(set(A, ONE), set(B, ONE));

    try (Snapshot snapshot = storage.snapshot()) {
      write(set(A, TWO), set(B, null), set(utf8("c"), ONE), new Write(REFS, A, ONE));

      assertThat(snapshot.read(RECORDS, Bytes.EMPTY, 100))
          .containsExactly(new KeyValue(A, ONE), new KeyValue(B, ONE));
      assertThat(snapshot.read(REFS, Bytes.EMPTY, 100)).isEmpty();
      assertThat(storage.get(RECORDS, A)).isEqualTo(TWO);
    }
  }

  @Test
  void aSnapshotReadsPagesBoundedByBytes() {
    Bytes large = Bytes.wrap(new byte[1000]);
    write(set(hex("ff"), ONE), set(hex("7f"), large), set(Bytes.EMPTY, Bytes.EMPTY));
    write(set(hex("80"), large), new Write(REFS, A, ONE));

    try (Snapshot snapshot = storage.snapshot()) {
      assertThat(snapshot.read(RECORDS, Bytes.EMPTY, 10))
          .containsExactly(new KeyValue(Bytes.EMPTY, Bytes.EMPTY), new KeyValue(hex("7f"), large));
      assertThat(snapshot.read(RECORDS, hex("7f00"), 10))
          .containsExactly(new KeyValue(hex("80"), large));
      assertThat(snapshot.read(RECORDS, hex("ff"), 10))
          .containsExactly(new KeyValue(hex("ff"), ONE));
      assertThat(snapshot.read(RECORDS, hex("ff00"), 10)).isEmpty();
      assertThat(snapshot.read(REFS, Bytes.EMPTY, 10)).containsExactly(new KeyValue(A, ONE));
    }
  }

  @Test
  void aSnapshotHoldsAllOrNothingOfAPublish() {
    Threads.inParallel(
        4,
        thread -> {
          for (int round = 0; round < 25; round++) {
            Bytes value = utf8(thread + "/" + round);
            write(set(A, value), new Write(REFS, A, value));
            try (Snapshot snapshot = storage.snapshot()) {
              List<KeyValue> first = snapshot.read(RECORDS, A, 100);
              write(set(A, ONE), new Write(REFS, A, ONE));
              assertThat(snapshot.read(REFS, A, 100)).hasSize(1).isEqualTo(first);
            }
          }
        });
  }

  @Test
  void aSnapshotEndsWhenItOrItsStorageIsClosed() {
    Snapshot closed = storage.snapshot();
    Snapshot open = storage.snapshot();

    closed.close();
    assertThatThrownBy(() -> closed.read(RECORDS, A, 1)).isInstanceOf(StorageException.class);
    storage.close();
    assertThatThrownBy(() -> open.read(RECORDS, A, 1)).isInstanceOf(StorageException.class);
    assertThatThrownBy(storage::snapshot).isInstanceOf(StorageException.class);

    closed.close();
    open.close();
  }

  @Test
  void keepsRecordsAcrossReopening() {
    write(set(A, ONE), set(B, ONE));
    write(set(B, null));

    storage.close();
    storage = open();

    assertThat(storage.scan(RECORDS, Bytes.EMPTY, Bytes.EMPTY, 10))
        .containsExactly(new KeyValue(A, ONE));
  }

  @Test
  void refusesUseAfterClose() {
    storage.close();

    assertThatThrownBy(() -> storage.get(RECORDS, A)).isInstanceOf(StorageException.class);
    assertThatThrownBy(() -> scan("", "", 1)).isInstanceOf(StorageException.class);
    assertThatThrownBy(() -> write(set(A, ONE))).isInstanceOf(StorageException.class);
  }

  private void write(Write... writes) {
    assertThat(storage.publish(List.of(), List.of(writes))).isTrue();
  }

  private List<String> scan(String prefix, String from, int limit) {
    return storage.scan(RECORDS, hex(prefix), hex(from), limit).stream()
        .map(found -> found.key().toString())
        .toList();
  }

  private static Write set(Bytes key, Bytes value) {
    return new Write(RECORDS, key, value);
  }

  private static Expectation expect(Bytes key, Bytes value) {
    return new Expectation(RECORDS, key, value);
  }

  private static Bytes hex(String digits) {
    return Bytes.wrap(HexFormat.of().parseHex(digits));
  }
}

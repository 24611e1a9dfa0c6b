package io.moraine.versionstore.ref;

import static io.moraine.versionstore.encoding.Golden.HASH_A;
import static io.moraine.versionstore.encoding.Golden.HASH_B;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Golden;
import io.moraine.versionstore.storage.KeyValue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RefFormatTest {
  private static final RefName NAME = new RefName("v/1");

  @Test
  void pinsARef() {
    Ref ref = new Ref(NAME, Ref.Kind.TAG, HASH_A, 5, 3, 1000);

    Golden.assertFormat(
        ref,
        ref.toWrite().value(),
        bytes -> Ref.decode(NAME, bytes),
        "01 01 %s 05 03 e807".formatted(HASH_A));
    assertThat(ref.toWrite().key()).hasToString("762f31");
  }

  @Test
  void pinsAReflogEntry() {
    RefMove move =
        new RefMove(
            NAME, 1000, 5, Ref.Kind.BRANCH, RefMove.Operation.RESET, HASH_A, HASH_B, "ada", "Undo");
    Bytes key = Golden.hex("762f31 00 fffffffffffffc17 fffffffffffffffa");

    Golden.assertFormat(
        move,
        move.toWrite().value(),
        bytes -> RefMove.decode(NAME, new KeyValue(key, bytes)),
        "01 00 03 01%s 01%s 03616461 04556e646f".formatted(HASH_A, HASH_B));
    assertThat(move.toWrite().key()).isEqualTo(key);
  }

  @Test
  void pinsTheCodesOfOperations() {
    assertThat(Stream.of(RefMove.Operation.values()).map(each -> each + "=" + each.code()))
        .containsExactly("CREATE=0", "COMMIT=1", "MERGE=2", "RESET=3", "DELETE=4");
  }
}

package io.moraine.versionstore.encoding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.function.Function;

/** Pins stored formats. A failure here means that existing stores would be misread. */
public final class Golden {
  public static final Hash HASH_A = Hash.parse("aa".repeat(Hash.LENGTH));
  public static final Hash HASH_B = Hash.parse("bb".repeat(Hash.LENGTH));

  private Golden() {}

  /** Spaces may set fields apart. */
  public static Bytes hex(String digits) {
    return Bytes.wrap(HexFormat.of().parseHex(digits.replace(" ", "")));
  }

  /** The value and the digits turn into each other; cut, extended or newer bytes are refused. */
  public static <T> void assertFormat(
      T value, Bytes encoded, Function<Bytes, T> decoder, String digits) {
    Bytes golden = hex(digits);
    assertThat(encoded).isEqualTo(golden);
    assertThat(decoder.apply(golden)).isEqualTo(value);

    for (int length = 0; length < golden.length(); length++) {
      assertRefused(decoder, Arrays.copyOf(golden.array(), length), "ends too early");
    }
    byte[] newer = golden.array().clone();
    newer[0]++;
    assertRefused(decoder, newer, "unknown format version");
    assertRefused(decoder, golden.successor().array(), "goes on past its end");
  }

  private static void assertRefused(Function<Bytes, ?> decoder, byte[] bytes, String problem) {
    assertThatThrownBy(() -> decoder.apply(Bytes.wrap(bytes)))
        .isInstanceOf(CorruptRecordException.class)
        .hasMessageContaining(problem);
  }
}

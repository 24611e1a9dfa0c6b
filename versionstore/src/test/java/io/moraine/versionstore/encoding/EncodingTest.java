package io.moraine.versionstore.encoding;

import static io.moraine.versionstore.encoding.Golden.hex;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EncodingTest {
  @ParameterizedTest
  @CsvSource({"0, 00", "127, 7f", "128, 8001", "16384, 808001", "-1, ffffffffffffffffff01"})
  void pinsNumbers(long number, String digits) {
    assertThat(new Encoder().number(number).toBytes()).isEqualTo(hex(digits));
    assertThat(decoder(digits).number()).isEqualTo(number);
  }

  @Test
  void refusesAnEndlessNumber() {
    assertThatThrownBy(() -> decoder("80".repeat(11)).number())
        .hasMessage("A stored sample holds an overlong number");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ffffffff07", "8080808010", "ffffffffffffffffff01"})
  void refusesAHugeLengthBeforeAllocatingIt(String length) {
    assertThatThrownBy(() -> decoder(length).bytes()).hasMessageEndingWith("ends too early");
    assertThatThrownBy(() -> decoder(length).list(Decoder::number))
        .hasMessageEndingWith("ends too early");
  }

  @Test
  void refusesAnUnknownCode() {
    assertThatThrownBy(() -> decoder("02").oneOf(new Integer[] {0, 1}, code -> code))
        .hasMessageEndingWith("unknown code 2");
  }

  @Test
  void keepsLongTextBeyondAscii() {
    String text = "é表🧊".repeat(1000);

    assertThat(new Decoder(new Encoder().text(text).toBytes(), "sample").text()).isEqualTo(text);
  }

  private static Decoder decoder(String digits) {
    return new Decoder(hex(digits), "sample");
  }
}

package io.moraine.versionstore.encoding;

import static io.moraine.versionstore.encoding.Golden.hex;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.versionstore.ref.RefName;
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

  @ParameterizedTest
  @ValueSource(strings = {"8000", "ff8000", "ffffffffffffffffff02"})
  void refusesASecondSpellingOfANumber(String digits) {
    assertThatThrownBy(() -> decoder(digits).number()).hasMessageEndingWith("an overlong number");
  }

  @Test
  void refusesAnOptionThatIsNeitherAbsentNorPresent() {
    assertThatThrownBy(() -> decoder("02 07").optional(Decoder::number))
        .hasMessageEndingWith("out of range");
  }

  @Test
  void refusesBrokenTextButNotTheReplacementCharacter() {
    assertThatThrownBy(() -> decoder("02 a362").text()).hasMessageEndingWith("not UTF-8");
    assertThat(decoder("03 efbfbd").text()).isEqualTo("\uFFFD");
  }

  @ParameterizedTest
  @ValueSource(strings = {"02 0162 00 0161 00", "02 0161 00 0161 00"})
  void refusesAMapWhoseKeysAreUnsortedOrRepeated(String digits) {
    assertThatThrownBy(() -> decoder(digits).textMap()).hasMessageEndingWith("out of order");
  }

  @Test
  void takesAValueThatItsConstructorRefusesForDamage() {
    Decoder in = decoder("00");
    assertThatThrownBy(() -> in.valid("name", () -> new RefName(in.text())))
        .isInstanceOf(CorruptRecordException.class)
        .hasMessage("A stored sample holds an invalid name");
  }

  private static Decoder decoder(String digits) {
    return new Decoder(hex(digits), "sample");
  }
}

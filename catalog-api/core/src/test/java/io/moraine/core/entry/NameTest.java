package io.moraine.core.entry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.versionstore.encoding.CorruptRecordException;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NameTest {
  @Test
  void readsWhatItWrites() {
    Random random = new Random(1);
    for (int i = 0; i < 2000; i++) {
      Name name =
          new Name(Stream.generate(() -> part(random)).limit(1 + random.nextInt(3)).toList());

      assertThat(Name.parse(name.toString())).isEqualTo(name);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ".", "a.", ".a", "a..b", "`a", "a`b", "`a`b", "``", "a\nb"})
  void refusesWhatIsNoName(String text) {
    assertThatThrownBy(() -> Name.parse(text))
        .isInstanceOfSatisfying(
            CatalogException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.INVALID_REQUEST));
  }

  @Test
  void aStoredNameThatIsInvalidIsDamageAndNoBadRequest() {
    Decoder in =
        new Decoder(new Encoder().list(List.of("db", ""), Encoder::text).toBytes(), "entry");

    assertThatThrownBy(() -> Name.decode(in))
        .isInstanceOf(CorruptRecordException.class)
        .hasMessage("A stored entry holds an invalid name");
  }

  private static String part(Random random) {
    return random
        .ints(1 + random.nextInt(4), 0, 5)
        .mapToObj(index -> "a.` é".substring(index, index + 1))
        .collect(Collectors.joining());
  }
}

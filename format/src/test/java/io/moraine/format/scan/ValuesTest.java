package io.moraine.format.scan;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ValuesTest {
  @Test
  void textIsIsoPlainAndShort() {
    assertThat(
            Stream.of(
                    LocalTime.NOON,
                    OffsetDateTime.parse("2026-01-02T03:04Z"),
                    new BigDecimal("1.0E-10"),
                    0.1f,
                    Double.valueOf("2e23"),
                    ByteBuffer.wrap(new byte[] {1, 0, -1}, 1, 2))
                .map(Values::text))
        .containsExactly(
            "12:00:00", "2026-01-02T03:04:00Z", "0.00000000010", "0.1", "2.0E23", "AP8=");
  }

  @Test
  void onlyTheApiQuotesNumbersThatJavaScriptWouldRound() {
    Object value =
        Map.of(7L, Arrays.asList(1, Long.MAX_VALUE, new BigDecimal("1.50"), 0.5, Double.NaN, null));

    assertThat(Values.json(value))
        .isEqualTo("{\"7\":[1,9223372036854775807,1.50,0.5,\"NaN\",null]}");
    assertThat(Values.apiJson(value).toString())
        .isEqualTo("{\"7\":[1,\"9223372036854775807\",\"1.50\",0.5,\"NaN\",null]}");
  }

  @Test
  void embeddedJsonStaysOnOneLineAndValid() {
    assertThat(
            Values.json(List.of(new JsonText("[1,\n2]"), new JsonText("NaN"), new JsonText("1 2"))))
        .isEqualTo("[[1, 2],\"NaN\",\"1 2\"]");
  }
}

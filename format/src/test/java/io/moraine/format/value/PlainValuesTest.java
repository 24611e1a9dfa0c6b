package io.moraine.format.value;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.format.ddl.TypeText;
import java.math.BigDecimal;
import java.util.Random;
import org.apache.iceberg.types.Type;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlainValuesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          int | -123456789
          long | 123456789012345678
          decimal(9,3) | -123456.78
          decimal(18,2) | 1234567890123456.7
          double | -12345.6789012345
          date | 2024-02-29
          timestamp | 1969-12-31 23:59:59.5
          timestamptz | 2026-10-30T20:50:50.123456Z
          """)
  void whatItReadsTheFullParserReadsAlike(String typeName, String example) {
    Type type = TypeText.parse(typeName);
    var spelling = new Spelling(DecimalMark.POINT, null, null);
    var profile = new Profile();
    profile.addText("1.5", 1);
    var plain = new PlainValues(type, spelling, profile);
    Random random = new Random(5);
    int read = 0;
    for (int round = 0; round < 5000; round++) {
      var text = new StringBuilder(example);
      for (int edit = random.nextInt(4); edit > 0; edit--) {
        int at = random.nextInt(text.length());
        text.replace(
            at,
            at + random.nextInt(2),
            random.nextInt(4) == 0
                ? ""
                : String.valueOf("00112345699-.,:TZ x".charAt(random.nextInt(19))));
      }
      long bits = plain.read(text.toString().toCharArray(), 0, text.length());
      if (bits != PlainValues.NONE) {
        Object value = new ValueParser(type, spelling).parse(text.toString());
        long expected =
            value instanceof BigDecimal decimal
                ? decimal.unscaledValue().longValueExact()
                : value instanceof Double real
                    ? Double.doubleToLongBits(real)
                    : ((Number) value).longValue();
        assertThat(bits).as(text.toString()).isEqualTo(expected);
        read++;
      }
    }
    assertThat(read).isBetween(1000, 4900);
  }
}

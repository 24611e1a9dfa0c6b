package io.moraine.format.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PartitionsTest {
  private final List<String> warnings = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026-03-01 10:00:00Z",
        "2026-03-01T10:00:00.000000Z",
        "2026-03-01 11:00:00+01",
        "2026-03-01 11:30:00+0130",
        "2026-03-01T09:00:00-01:00",
        "2026-03-01T10:00:00"
      })
  void aTimeThatBecomesTextIsWarnedOfAndTheAdviceWorks(String text) {
    assertThat(columnOf(text, Map.of()).type()).isEqualTo(Types.StringType.get());
    Column stated = columnOf(text, Map.of("at", "timestamptz"));

    assertThat(warnings)
        .containsExactly(
            "at=" + text + " is read as text. --type at=timestamptz reads it as a time");
    assertThat(PartitionText.parse("at", stated.type(), text, ZoneOffset.UTC))
        .isEqualTo(DateTimeUtil.microsFromInstant(Instant.parse("2026-03-01T10:00:00Z")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"Paris", "2026-03-01", "2026-03-01 10:00:00"})
  void otherValuesGiveNoWarning(String text) {
    columnOf(text, Map.of());

    assertThat(warnings).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"2026-03-01 10:00:00.123456789", "2026-03-01T10:00:00.123456789Z"})
  void nanosecondsAreNotCutOff(String text) {
    assertThatThrownBy(
            () -> PartitionText.parse("at", Types.TimestampType.withZone(), text, ZoneOffset.UTC))
        .hasMessageContaining("which is not of the type timestamptz");
  }

  private Column columnOf(String text, Map<String, String> stated) {
    var file = new SourceFile("a", 1, 0, List.of(text), null);
    return new Partitions(List.of("at"), null)
        .addTo(Column.of("", Column.Kind.STRUCT, List.of()), List.of(file), stated, warnings)
        .children()
        .get(0);
  }
}

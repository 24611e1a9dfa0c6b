package io.moraine.format.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.format.rows.DataException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InferenceTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          1 _ -2 _ 0 => long => 1 _ -2 _ 0
          1 _ 2 _ 007 => string => 1 _ 2 _ 007
          1 _ +4915112345 => string => 1 _ +4915112345
          1 _ 555 123 456 => string => 1 _ 555 123 456
          1 _ 2E10 => string => 1 _ 2E10
          1 _ 2 _ n/a => string => 1 _ 2 _ n/a
          1 _ -9223372036854775808 => long => 1 _ -9223372036854775808
          1 _ 9223372036854775808 => decimal(38, 0) => 1 _ 9223372036854775808
          1 _ 123456789012345678901234567890123456789 => string => 1 _ 123456789012345678901234567890123456789
          1 _ 2.5 => decimal(18, 2) => 1.00 _ 2.50
          1.234 _ 0.00000001 => decimal(18, 8) => 1.23400000 _ 0.00000001
          1 _ 12345678901234567.89 => decimal(38, 2) => 1.00 _ 12345678901234567.89
          0.1 _ 0.30000000000000004 => double => 0.1 _ 0.30000000000000004
          1 _ 0.12345678901234567891 => decimal(38, 20) => 1.00000000000000000000 _ 0.12345678901234567891
          1.5 _ NaN _ -inf => double => 1.5 _ NaN _ -Infinity
          9007199254740993 _ NaN => string => 9007199254740993 _ NaN
          1,234 _ 1,234,567.5 => decimal(18, 2) => 1234.00 _ 1234567.50
          1.234 _ 2,5 => decimal(18, 2) => 1234.00 _ 2.50
          1.5 _ 2,5 => string => 1.5 _ 2,5
          192.168.100.200 _ 127.100.100.100 => string => 192.168.100.200 _ 127.100.100.100
          1.2.10 _ 1.12.11 => string => 1.2.10 _ 1.12.11
          TRUE _ false => boolean => true _ false
          true _ 1 => string => true _ 1
          03/04/2026 _ 25/04/2026 => date => 2026-04-03 _ 2026-04-25
          03/04/2026 _ 04/25/2026 => date => 2026-03-04 _ 2026-04-25
          01/01/2026 _ 1850-02-03 => date => 2026-01-01 _ 1850-02-03
          2026-02-28 _ 2026-02-30 => string => 2026-02-28 _ 2026-02-30
          2026-01-02 _ 1/31/2026 1:02:03 PM => timestamp => 2026-01-02T00:00:00 _ 2026-01-31T13:02:03
          2026-01-02T03:04:05Z _ 2026-01-02 03:04:05+01:00 => timestamptz => 2026-01-02T03:04:05Z _ 2026-01-02T02:04:05Z
          2026-01-02 03:04:05 _ 2026-01-02 03:04:05.1234567 => string => 2026-01-02 03:04:05 _ 2026-01-02 03:04:05.1234567
          10:11:12 _ 1:30:00 => time => 10:11:12 _ 01:30:00
          """)
  void aColumnGetsTheNarrowestTypeThatKeepsEveryValue(String values, String type, String stored) {
    Loads loads = new Loads(folder);
    loads.sampleRows = 1;

    loads.load(column(List.of(values.split(" _ "))));

    assertThat(loads.schema()).isEqualTo("v: " + type + ", n: string");
    assertThat(String.join(" _ ", loads.rows()).replace("|x", "")).isEqualTo(stored);
  }

  @Test
  void theOutcomeDependsNeitherOnTheSampleNorOnTheOrderOfRows() {
    List<List<String>> families =
        List.of(
            List.of(
                "1",
                "-20",
                "",
                "007",
                "1.5",
                "1.234",
                "1,234",
                "2,5",
                "12.50",
                "1.234.567",
                "1e-12",
                "NaN",
                "123456789012345678",
                "12345678901234567890",
                "0.1234567890123",
                "1.5E+30",
                "x"),
            List.of(
                "2026-01-02",
                "",
                "03/04/2026",
                "13/04/2026",
                "04/13/2026",
                "2026-01-02 03:04:05",
                "2026-01-02T03:04:05Z",
                "2026-01-02 03:04:05.1234567",
                "1/2/26",
                "5"));
    Random random = new Random(7);
    Set<String> outcomes = new HashSet<>();
    for (int round = 0; round < 120; round++) {
      List<String> family = families.get(round % 3 / 2);
      List<String> rows = new ArrayList<>();
      List<String> few = random.ints(4, 0, family.size()).mapToObj(family::get).toList();
      String delimiter = random.nextBoolean() ? ";" : "\t";
      for (int row = 0; row < 5; row++) {
        rows.add(
            "r"
                + delimiter
                + few.get(random.nextInt(2))
                + delimiter
                + few.get(1 + random.nextInt(3)));
      }
      String whole = outcome(rows, delimiter, 100);
      Collections.shuffle(rows, random);
      assertThat(outcome(rows, delimiter, 1)).as("%s", rows).isEqualTo(whole);
      outcomes.add(whole.replaceAll("\\[.*", ""));
    }
    assertThat(outcomes).hasSizeGreaterThan(15).contains("refused");
  }

  @Test
  void theValueThatMadeAColumnTextIsNamed() {
    assertThat(new Loads(folder).load("a,b\n1,x\n2,y\nn/a,z\n").notes())
        .singleElement()
        .asString()
        .startsWith("Column a is text: 'n/a' on line 4 of ");
  }

  @Test
  void jsonNestsAndAnyRowMayBringAKey() {
    Loads loads = new Loads(folder);
    loads.loadJson(
        """
        {'id': '12', 'tags': [], 'user': {'name': 'a'}, 'any': 1.50, 'none': {}}
        {'id': '13', 'tags': [[1], null], 'user': {'Name': 'b', 'born': '2000-01-02'}, 'any': {'k': [1e3]}, 'late': true}
        """);

    assertThat(loads.schema())
        .isEqualTo(
            "id: string, tags: list<list<long>>, user: struct<name: string, born: date>, any:"
                + " string, none: string, late: boolean");
    assertThat(loads.rows())
        .containsExactly(
            "12|[]|{'name':'a','born':null}|1.50|{}|null",
            "13|[[1],null]|{'name':'b','born':'2000-01-02'}|{'k':[1e3]}|null|true");
  }

  private String outcome(List<String> rows, String delimiter, int sampleRows) {
    Loads loads = new Loads(folder);
    loads.sampleRows = sampleRows;
    loads.firstLine = 2;
    try {
      loads.load(String.join(delimiter, "k", "a", "b\n") + String.join("\n", rows));
      return loads.schema() + loads.rows().stream().sorted().toList();
    } catch (DataException e) {
      return "refused";
    }
  }

  private static String column(List<String> values) {
    return values.stream()
        .map(value -> "\"" + value + "\",x\n")
        .collect(Collectors.joining("", "v,n\n", ""));
  }
}

package io.moraine.format.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.format.value.DateOrder;
import io.moraine.format.value.DecimalMark;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each refusal names its cause, commits nothing, and has a way out that works. */
class RefusalsTest {
  @TempDir Path folder;
  private Loads loads;

  @BeforeEach
  void start() {
    loads = new Loads(folder);
    loads.sampleRows = 1;
  }

  @Test
  void datesThatReadBothWays() {
    String text = "day\n03/04/2026\n05/06/2026\n";
    assertThat(loads.refusal(text))
        .contains("in.csv, column day: '03/04/2026' on line 2", "--date-order");
    assertThat(loads.refusal("day\n13/04/2026\n04/13/2026\n"))
        .contains("on line 2 has the day first", "on line 3 the month");
    assertThat(loads.refusal("day\n13/04/26\n")).contains("which number is the year");

    loads.order = DateOrder.MDY;
    assertThat(loads.refusal("day\n13/04/2026\n"))
        .contains("line 2, column day", "in the order mdy");
    loads.load(text + "1/2/69\n");
    assertThat(loads.rows()).containsExactly("2026-03-04", "2026-05-06", "1969-01-02");
  }

  @Test
  void dotsMeanTheDayFirstUnlessTheUserOrADateSaysOtherwise() {
    assertThat(loads.refusal("day\n03.04.2026\n03.25.2026\n"))
        .contains("seems to have the day first", "--date-order");
    assertThat(loads.refusal("day\n03/04/2026\n25.03.2026\n")).contains("--date-order");
    loads.load("day\n03.04.2026\n");
    loads.order = DateOrder.MDY;
    loads.load("day\n03.04.2026\n03.25.2026\n");
    assertThat(loads.rows()).containsExactlyInAnyOrder("2026-04-03", "2026-03-04", "2026-03-25");
  }

  @Test
  void rowsOfWordsAreNotTakenForTitleAndHeader() {
    for (String text :
        List.of(
            "full name\nSmith, Ann\nDoe, Jo\n",
            "tags\na;b\nc;d\n",
            "name,city,,,\nAnn,Paris,,,\nBo,Rome,,,check this\nCy,Oslo,,,\n")) {
      assertThat(loads.refusal(text)).contains("may be the header", "--header-line");
    }
    loads.load("Our customers\nname,city\nAnn,Paris\n");
    assertThat(loads.rows()).containsExactly("Ann|Paris");
  }

  @Test
  void twoDelimitersThatFitEveryRow() {
    assertThat(loads.refusal("Name, first;Sum, EUR\nDoe, Jo;1,5\n"))
        .contains("2 fields between ';', and 3 between ','", "--delimiter");
  }

  @Test
  void aRowWithOneUnit() {
    assertThat(loads.refusal("id,name,weight\n,,kg\n1,a,2\n2,b,3\n"))
        .contains("line 2 looks like a second row");
  }

  @Test
  void aDoubleTakesNoNumberThatItWouldShowAsAnother() {
    loads.load("a,b\n9.000000000000001,0.30000000000000004\n");
    assertThat(loads.schema()).isEqualTo("a: decimal(18, 15), b: double");
    assertThat(loads.refusal("a,b\n1,1e-999\n")).contains("'1e-999' is too small for double");
  }

  @Test
  void definitionsThatCannotBeWritten() {
    assertThat(loads.refusal(() -> loads.loadJson("{'a.b': 1, 'a': {'b': 2}}"))).contains("a.b");
    assertThat(loads.refusal("a b,a_x20b\n1,2\n")).contains("'a b' and 'a_x20b'");
    loads.properties = Map.of("write.parquet.compression-codec", "brotli");
    assertThat(loads.refusal("a\n1\n")).contains("is brotli, which Moraine cannot write");
    loads.properties = Map.of();
    loads.types = Map.of("a", "variant");
    assertThat(loads.refusal("a\n1\n")).contains("--property format-version=3");
    loads.properties = Map.of("format-version", "3");
    assertThat(loads.refusal("a\n1e999\n")).contains("'1e999' has too many digits");
  }

  @Test
  void aNewColumnTakesNoNameThatImportedFilesHaveForAnother() {
    loads.load("id,fax\n1,2\n");
    String mapping = NameMappingParser.toJson(MappingUtil.create(loads.table().schema()));
    loads.table().updateProperties().set(TableProperties.DEFAULT_NAME_MAPPING, mapping).commit();
    loads.table().updateSchema().deleteColumn("fax").commit();
    loads.extra = LoadRequest.ExtraColumns.ADD;
    assertThat(loads.refusal("id,fax\n3,4\n")).contains("name mapping gives fax to another column");
  }

  @Test
  void numbersThatReadBothWays() {
    assertThat(loads.refusal("a,b\nx,\"1,234\"\n"))
        .contains("column b: '1,234' on line 2", "--decimal");
    assertThat(loads.refusal("a;b\nx;1.234\n")).contains("--decimal");
    assertThat(loads.refusal("tags,b\n\"1,2\",1.234\n")).contains("--decimal");

    loads.load("a;b\n1,5;1.234\n");
    loads.mark = DecimalMark.POINT;
    loads.load("a;b\n2;1,000\n");
    assertThat(loads.rows()).containsExactlyInAnyOrder("1.50|1234", "2.00|1000");
  }

  @Test
  void timesWithAndWithoutOffsets() {
    String text = "at\n2026-07-01 12:00\n2026-07-01T12:00Z\n";
    assertThat(loads.refusal(text)).contains("--timezone");

    loads.zone = ZoneId.of("Europe/Paris");
    loads.load(text);
    assertThat(loads.rows()).containsExactly("2026-07-01T10:00:00Z", "2026-07-01T12:00:00Z");
    assertThat(loads.refusal("at\n2026-10-25 02:30\n")).contains("happened twice");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          int | 2147483648 | too many digits for int
          long | 1.5 | more decimal places
          long | n/a | --null
          decimal(4,2) | 1.005 | more decimal places
          decimal(4,2) | 100 | too many digits
          double | 9007199254740993 | too many digits
          float | 1e50 | too many digits
          boolean | maybe | is not true or false
          date | 45000 | is a number, not a date
          date | 2026-02-30 | is not a day of the calendar
          date | 2026-01-01 10:00 | has a time of day
          timestamp | 2026-01-01 10:00+02:00 | has an offset
          timestamp | 2026-01-01 10:00:00.0000001 | finer than
          uuid | 1-2-3-4-5 | is not a UUID
          fixed(2) | AAAA | 3 bytes do not fit
          list<int> | [1 | is not JSON
          list<int> | [1.5] | column v.element
          """)
  void aValueThatItsColumnCannotHold(String type, String value, String reason) {
    loads.create("n: string, v: " + type);
    assertThat(loads.refusal("n,v\n\"two\nlines\",\n\nb,\nc," + value + "\n"))
        .startsWith("in.csv, line 6, column v")
        .contains(reason);
  }

  @Test
  void rowsThatAreNotWhole() {
    assertThat(loads.refusal("a,b\n1,2\n3,4\n5"))
        .startsWith("in.csv, line 4 has 1 field, and the header has 2");
    assertThat(loads.refusal("a,b\n1,2\n3,4\n5,6,7\n")).startsWith("in.csv, line 4 has 3 fields");
    assertThat(loads.refusal("a,b\n1,2\n3,\"open\n5,6\n"))
        .startsWith("in.csv, line 3: a quote opens here and never closes");
    assertThat(loads.refusal("a, b\n1, x\n3, \"open\n5, 6\n")).contains("line 3", "quote");
    assertThat(loads.refusal("a,b\n1,2\n3,\"x\"y\n"))
        .startsWith("in.csv, line 3: text follows the quote");
    assertThat(loads.refusal("a,A \n1,2\n")).contains("two of the file's columns");
    assertThat(loads.refusal("a,a\n1,2\n")).contains("two columns are called 'a'");
  }

  @Test
  void rowsThatAreNoData() {
    String text = "city,kg,eur\n-,kilos,euros\nRome,1,2\nOslo,3,4\nTotal,4,6\n";
    assertThat(loads.refusal(text.replace("Total,4,6\n", "")))
        .contains("line 2 looks like a second row", "--first-line 3");
    loads.firstLine = 3;
    assertThat(loads.refusal(text)).contains("line 5 starts with 'Total'", "--footer-rows 1");
    loads.footerRows = 1;
    loads.load(text);
    assertThat(loads.rows()).containsExactly("Rome|1|2", "Oslo|3|4");
  }

  @Test
  void aFileWithoutAHeader() {
    assertThat(loads.refusal("1,Ann\n2,Bo\n")).contains("line 1 holds values", "--columns");
    loads.columns = List.of("id", "name");
    loads.load("1,Ann\n2,Bo\n");
    assertThat(loads.rows()).containsExactly("1|Ann", "2|Bo");
  }

  @Test
  void aFileWithoutRowsEmptiesNoTable() {
    loads.load("a\n1\n");
    loads.mode = LoadRequest.Mode.OVERWRITE;
    assertThat(loads.refusal("")).startsWith("in.csv is empty");
    assertThat(loads.refusal(" \n\n")).startsWith("in.csv is empty");
    assertThat(loads.refusal("a\n")).contains("in.csv has no rows", "--allow-empty");
    assertThat(loads.refusal(() -> loads.loadJson("[]"))).contains("has no rows");

    loads.whenEmpty = LoadRequest.WhenEmpty.COMMIT;
    loads.load("a\n");
    assertThat(loads.rows()).isEmpty();
    loads.load(loads.write("part-0", new byte[0]), loads.write("part-1", "a\n2".getBytes(UTF_8)));
    assertThat(loads.rows()).containsExactly("2");
    loads.loadJson("");
    assertThat(loads.rows()).isEmpty();
  }

  @Test
  void filesOfOtherKindsAndDamagedOnes() {
    byte[] packed = Loads.gzip(("a,b\n" + "1,2\n".repeat(50)).getBytes(UTF_8));
    byte[] noise = new byte[500];
    new Random(1).nextBytes(noise);
    assertThat(refusal("in.csv.gz", Arrays.copyOf(packed, packed.length - 5)))
        .contains("is cut short");
    assertThat(refusal("in.csv", "PK\3\4\0\0".getBytes(UTF_8))).contains("an Excel workbook");
    assertThat(refusal("in.csv", noise)).contains("neither text nor Parquet");
    assertThat(refusal("in.csv", "<!DOCTYPE html>".getBytes(UTF_8)))
        .contains("an HTML or XML document");
    assertThat(refusal("in.parquet", "a,b\n".getBytes(UTF_8))).contains("is not a Parquet file");
    assertThat(refusal("in.parquet", "PAR1\0\0".getBytes(UTF_8))).contains("is cut short");
    assertThat(loads.refusal(() -> loads.load(folder.resolve("none.csv"))))
        .contains("no such file");
    Path file = loads.write("in.csv", "a\n1\n".getBytes(UTF_8));
    assertThat(loads.refusal(() -> loads.load(file, file))).contains("named twice");
  }

  @Test
  void otherEncodingsAreNotTakenForWindows1252() {
    byte[] russian = "name\nМосква\n".getBytes(Charset.forName("windows-1251"));
    byte[] mixed = "name\nZoë\nZo?\n".getBytes(UTF_8);
    mixed[mixed.length - 2] = (byte) 0xeb;
    assertThat(refusal("in.csv", russian))
        .contains("line 2: the bytes there are not UTF-8", "--encoding");
    assertThat(refusal("in.csv", mixed)).contains("line 3");

    loads.encoding = Charset.forName("windows-1251");
    loads.load(loads.write("in.csv", russian));
    assertThat(loads.rows()).containsExactly("Москва");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          [{'a': 1}, {'a': 2} | is cut short
          {'a': 1}~{'a': 'x | is cut short
          {'a': 1}~{'a': 1,} | line 2, column 9: this is not valid JSON
          {'a': 1}~{'a': 1, 'a': 2} | line 2: an object has the key 'a' twice
          {'a': 1, 'A': 2} | two of the file's columns
          [{'a': 1}, 5] | '5' stands where a row should
          [{'a': '\\ud83d'}] | line 1 (row 1): a string holds half
          {'': 1} | a column without a name
          """)
  void badJson(String text, String reason) {
    assertThat(loads.refusal(() -> loads.loadJson(text.replace('~', '\n'))))
        .startsWith("in.json")
        .contains(reason);
  }

  private String refusal(String name, byte[] content) {
    return loads.refusal(() -> loads.load(loads.write(name, content)));
  }
}

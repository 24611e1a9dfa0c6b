package io.moraine.format.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.moraine.format.input.ReadOptions;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** However a table was saved, it loads as the clean file does. */
class SavedFilesTest {
  private static final String CLEAN =
      """
      id,zip,name,amount,day
      9007199254740993,01234,"Müller, A",1234.50,2026-03-04
      2,80331,"two
      lines €",-0.99,2026-03-25
      3,,"say ""hi""\",,2026-12-01
      """;
  private static final String COLUMNS =
      "id: long, zip: string, name: string, amount: decimal(18, 2), day: date";
  private static final List<String> ROWS =
      List.of(
          "9007199254740993|01234|Müller, A|1234.50|2026-03-04",
          "2|80331|two\nlines €|-0.99|2026-03-25",
          "3|null|say 'hi'|null|2026-12-01");
  private static final String JSON =
      """
      {"id": 9007199254740993, "zip": "01234", "name": "Müller, A", "amount": 1234.5, "day": "2026-03-04"}
      {"id": 2, "zip": "80331", "name": "two\\nlines €", "amount": -0.99, "day": "2026-03-25"}
      {"id": 3, "zip": null, "name": "say \\"hi\\"", "day": "2026-12-01"}
      """;

  @TempDir Path folder;

  static Stream<Arguments> files() {
    String semicolons = separated(";").replace("1234.50", "1.234,5").replace("0.99", "0,99");
    return Stream.of(
        text("clean", CLEAN),
        encoded("UTF-8 with a mark", "\ufeff" + CLEAN, "UTF-8"),
        encoded("UTF-16 with a mark", "\ufeff" + separated("\t"), "UTF-16LE"),
        encoded("UTF-16 without one", CLEAN, "UTF-16BE"),
        encoded("UTF-32", "\ufeff" + CLEAN, "UTF-32LE"),
        encoded("Windows-1252", semicolons, "windows-1252"),
        arguments("gzip under any name", Loads.gzip(CLEAN.getBytes(UTF_8))),
        text("CRLF", CLEAN.replaceAll("(?<!two)\n", "\r\n")),
        text("CR", CLEAN.replaceAll("(?<!two)\n", "\r")),
        text("no last line break", CLEAN.strip()),
        text("semicolons and decimal commas", semicolons),
        text("Excel's hint", "sep=;\n" + semicolons),
        text("bars", separated("|")),
        text("a space after each comma", separated(", ")),
        text("a space after each comma but before quotes", separated(", ").replace(", \"", ",\"")),
        text(
            "marked files joined by cat",
            CLEAN.replace("\n2,", "\n\ufeffid,zip,name,amount,day\n2,")),
        text(
            "marked files with quoted names",
            CLEAN.replace("\n2,", "\n\ufeff\"id\",zip,name,amount,day\n2,")),
        text("blank rows", "\n" + CLEAN.replace("\n2,", "\n\n   \n,,,,\n2,") + "\n,,,,\n"),
        text("a title", "Orders, by day\n\n" + CLEAN),
        text(
            "a title as spreadsheets pad it",
            "Orders,,,,\nExported,2026-01-01,by hand,,\n,,,,\n" + CLEAN),
        text("groups above the header", "Customer,,,Order,\n" + CLEAN),
        text("an untidy header", CLEAN.replace("id,zip,name", " ID ,Zip\u00a0,\"NAME\"")),
        text("a last empty column", CLEAN.replaceAll("(?<!two)\n", ",\n")),
        text("files joined by cat", CLEAN.replace("\n2,", "\nid,zip,name,amount,day\n2,")),
        text(
            "thousands and brackets",
            CLEAN.replace("1234.50", "\"1,234.50\"").replace("-0.99", "(0.99)")),
        text("exponents", CLEAN.replace("1234.50", "1.2345E+03").replace("-0.99", "\u22129.9e-1")),
        text(
            "quotes everywhere",
            """
            "id","zip","name","amount","day"
            "9007199254740993","01234","Müller, A","1234.50","2026-03-04"
            "2","80331","two
            lines €","-0.99","2026-03-25"
            "3","","say ""hi""\","","2026-12-01"
            """),
        dated("dd/MM/yyyy"),
        dated("M/d/yyyy"),
        dated("d.M.yyyy"),
        dated("yyyy/MM/dd"),
        dated("dd-MMM-yy"),
        dated("'\"'EEE, MMMM d, yyyy'\"'"),
        text("JSON Lines", JSON),
        encoded(
            "a JSON array in UTF-16",
            "\ufeff[" + JSON.strip().replace("}\n", "},\r\n") + "]",
            "UTF-16LE"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("files")
  void makesTheSameTableAndFitsIt(String name, byte[] content) {
    Loads loads = new Loads(folder);
    loads.sampleRows = 1;
    Path file = loads.write("in.csv", content);

    loads.load(file);
    assertThat(loads.schema()).isEqualTo(COLUMNS);
    assertThat(loads.rows()).isEqualTo(ROWS);

    loads.mode = LoadRequest.Mode.OVERWRITE;
    assertThat(loads.load(file).newColumns()).isEmpty();
    assertThat(loads.rows()).isEqualTo(ROWS);
  }

  @Test
  void windows1252ShowsOnlyInTheLastRowOfALongFile() {
    Loads loads = new Loads(folder);
    String text = "name\n" + "plain words\n".repeat(40_000) + "Zoë\n";

    LoadResult result =
        loads.load(loads.write("in.csv", text.getBytes(Charset.forName("windows-1252"))));

    assertThat(loads.rows()).hasSize(40_001).last().isEqualTo("Zoë");
    assertThat(result.notes()).singleElement().asString().endsWith("is read as Windows-1252");
  }

  @Test
  void spacesAndEmptyStringsInTextAreKeptUnlessTrimmed() {
    Loads loads = new Loads(folder);
    String text = "a,b\n x ,\"\"\ny, 2 \n\" z \",\n";
    loads.load(text);
    assertThat(loads.rows()).containsExactly(" x |null", "y|2", " z |null");

    loads = new Loads(folder).create("a: string, b: string");
    loads.flags = Set.of(ReadOptions.Flag.TRIM);
    loads.load(text);
    assertThat(loads.rows()).containsExactly("x|", "y|2", " z |null");
  }

  @Test
  void aFolderGivesItsFilesInAnyFormatAndTheValuesInItsNames() {
    Loads loads = new Loads(folder);
    loads.write("out/day=2026-01-02/city=K%C3%B6ln/a.csv", "ID;Price\n1;2,5\n".getBytes(UTF_8));
    loads.write(
        "out/day=__HIVE_DEFAULT_PARTITION__/b.jsonl.gz",
        Loads.gzip("{\"price\": 3.125, \"id\": 2}".getBytes(UTF_8)));
    loads.write("out/_SUCCESS", new byte[0]);
    loads.write("out/.a.csv.crc", new byte[] {1});
    loads.write("out/README.md", "about".getBytes(UTF_8));

    loads.load(folder.resolve("out"));

    assertThat(loads.schema())
        .isEqualTo("id: long, price: decimal(18, 3), day: date, city: string");
    assertThat(loads.rows()).containsExactly("1|2.500|2026-01-02|Köln", "2|3.125|null|null");
  }

  @Test
  void anUnquotedFieldInTheLastRowKeepsEmptyStrings() {
    for (int sampleRows : new int[] {1, 1000}) {
      Loads loads = new Loads(folder);
      loads.sampleRows = sampleRows;
      loads.load("a,b\n" + "\"x\",\"\"\n".repeat(300) + "\"y\",\n");
      assertThat(loads.rows()).hasSize(301).startsWith("x|").endsWith("y|null");
    }
  }

  @Test
  void aSingleColumnLosesNoRowUnnoticed() {
    Loads loads = new Loads(folder);
    assertThat(loads.load("\"a\"\n\"x\"\n\"\"\n\"y\"\n").notes()).isEmpty();
    assertThat(loads.rows()).containsExactly("x", "null", "y");
    assertThat(loads.load("a\nx\n\ny\n").notes())
        .singleElement()
        .asString()
        .contains("Blank lines", "line 3");
  }

  @Test
  void aGivenHeaderMayLieFarDown() {
    Loads loads = new Loads(folder);
    loads.headerLine = 301;
    loads.load("setting,value\n".repeat(300) + "a;b\n1;2\n");
    assertThat(loads.rows()).containsExactly("1|2");
  }

  @Test
  void namesThatAreBlankOrYearsAreStillAHeader() {
    Loads loads = new Loads(folder);
    loads.flags = Set.of(ReadOptions.Flag.KEEP_CASE);
    loads.load(",Country,2024,2025\n0,Peru,1,2\n");
    assertThat(loads.schema()).isEqualTo("column_1: long, Country: string, 2024: long, 2025: long");
  }

  private static String separated(String delimiter) {
    return CLEAN.replaceAll(",(?! A)", delimiter);
  }

  private static Arguments dated(String pattern) {
    var format = DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH);
    return text(
        pattern,
        Pattern.compile("2026-..-..")
            .matcher(CLEAN)
            .replaceAll(day -> format.format(LocalDate.parse(day.group()))));
  }

  private static Arguments text(String name, String text) {
    return encoded(name, text, "UTF-8");
  }

  private static Arguments encoded(String name, String text, String encoding) {
    return arguments(name, text.getBytes(Charset.forName(encoding)));
  }
}

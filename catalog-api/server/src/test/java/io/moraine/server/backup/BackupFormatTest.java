package io.moraine.server.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.storage.Space;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A failure here means that backups which people keep would be misread. */
class BackupFormatTest {
  private static final String GOLDEN =
      String.join(
              "",
              text("moraine backup\r\n\n"),
              // The header
              "48 00000091 d787681e",
              text("{\"formatVersion\":1,\"time\":\"2026-03-01T12:00:00Z\",\"storeVersion\":1,"),
              text("\"schemaVersion\":1,\"warehouse\":\"s3://lake/w\","),
              text("\"allowedLocations\":[\"file:///raw\"]}"),
              "f9842a3b",
              // keepers (id, name), with one row
              "54 0000001c 4059cb47",
              "07 6b656570657273 02 02 6964 04 6e616d65",
              "01 0201 0306 736565646564",
              "2cd6ac25",
              // animals, with two rows of six columns
              "54 00000054 8bfb8e34",
              "07 616e696d616c73 06 02 6964 06 6b6565706572 05 4f72646572",
              "04 74616d65 06 776569676874 05 70686f746f",
              "02 02ffffffffffffffffff01 0201 00 00 00 00",
              "0201 0201 0302c3a9 0101 053fe0000000000000 040200ff",
              "0901e2bf",
              // The sequence animal_ids, which gives 2 next
              "53 0000000d 0a1a816f",
              "01 0a 616e696d616c5f696473 02",
              "867d66cd",
              // The space of nodes
              "52 00000005 b8d2b60c",
              "6e 01 00 016e",
              "3fd2dd3f",
              // The space of refs
              "52 00000009 f59179dc",
              "72 02 0161 0131 0162 00",
              "5f9c28e3",
              // The end
              "45 00000062 2a8a2e12",
              text("{\"records\":3,\"rows\":3,\"sha256\":\""),
              text("90b6bec7dd6f9907f94f34dc39ff5b7554ef0bba4657a84073894f012270e2cf"),
              text("\"}"),
              "fdfd0052")
          .replace(" ", "");

  @TempDir Path folder;

  @Test
  void writesTheGoldenBytes() throws IOException {
    try (Source source = Source.create(folder, Source.ZOO)) {
      source.sql(
          """
          insert into animals values
            (nextval('animal_ids'), 1, 'é', true, 0.5, X'00ff'), (-1, 1, null, null, null, null)
          """);
      source.put(Space.REFS, "a", Bytes.utf8("1"));
      source.put(Space.REFS, "b", Bytes.EMPTY);
      source.put(Space.NODES, "", Bytes.utf8("n"));

      assertThat(HexFormat.of().formatHex(source.backupBytes())).isEqualTo(GOLDEN);
    }
  }

  @Test
  void readsTheGoldenBytes() throws IOException {
    Path file = Files.write(folder.resolve("golden"), HexFormat.of().parseHex(GOLDEN));

    new Restore(file, Source.ZOO).into(folder.resolve("data"));

    try (Source restored = Source.open(folder.resolve("data"), Source.ZOO)) {
      assertThat(
              restored.sql(
                  "select id, \"Order\", tame, weight, rawtohex(photo) from animals order by id"))
          .containsExactly("-1|null|null|null|null", "1|é|TRUE|0.5|00ff");
      assertThat(restored.sql("select nextval('animal_ids')")).containsExactly("2");
      assertThat(restored.storage().get(Space.REFS, Bytes.utf8("a"))).isEqualTo(Bytes.utf8("1"));
      assertThat(restored.storage().get(Space.REFS, Bytes.utf8("b"))).isEqualTo(Bytes.EMPTY);
      assertThat(restored.storage().get(Space.NODES, Bytes.EMPTY)).isEqualTo(Bytes.utf8("n"));
    }
  }

  private static String text(String text) {
    return HexFormat.of().formatHex(text.getBytes(UTF_8));
  }
}

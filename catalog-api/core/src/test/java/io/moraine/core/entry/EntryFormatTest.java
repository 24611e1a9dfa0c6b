package io.moraine.core.entry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.format.metadata.Totals;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.CorruptRecordException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** The stored bytes of entries and their keys, which every later version must read. */
class EntryFormatTest {
  private static final UUID ID = new UUID(1, 2);
  private static final UUID CHANGE = new UUID(3, 4);
  private static final Name NAME = Name.of("a", "b");
  private static final String IDENTITY = "%016x%016x 02 0161 0162 %016x%016x".formatted(1, 2, 3, 4);

  @Test
  void pinsATable() {
    Content content = new Content.Metadata("/m", -2L, new Totals(300L, 1L, null, 0L));

    assertFormat(
        new Entry(EntryKind.TABLE, ID, NAME, CHANGE, content),
        "01 01 " + IDENTITY + " 02 022f6d 01fffffffffffffffe 01ac02 0101 00 0100");
  }

  @Test
  void pinsANamespace() {
    assertFormat(
        new Entry(
            EntryKind.NAMESPACE,
            ID,
            NAME,
            CHANGE,
            new Content.Properties(Map.of("k", "v", "j", ""))),
        "01 00 " + IDENTITY + " 01 02 016a00 016b0176");
  }

  @Test
  void pinsADroppedView() {
    assertFormat(
        new Entry(EntryKind.VIEW, ID, NAME, CHANGE, Content.DROPPED), "01 02 " + IDENTITY + " 00");
  }

  @Test
  void pinsTheKeys() {
    assertThat(Keys.ofName(EntryKind.NAMESPACE, NAME)).hasToString("6e61010062");
    assertThat(Keys.ofName(EntryKind.VIEW, NAME))
        .isEqualTo(Keys.ofName(EntryKind.TABLE, NAME))
        .hasToString("7461010062");
    assertThat(Keys.ofId(ID)).hasToString("75%016x%016x".formatted(1, 2));
    assertThat(Entry.namespaceId(NAME)).hasToString("067d2c2f-c5d2-30ba-b267-e18978b478d6");
  }

  private static void assertFormat(Entry entry, String spacedHex) {
    String hex = spacedHex.replace(" ", "");

    assertThat(entry.encode()).hasToString(hex);
    assertThat(Entry.decode(bytes(hex))).isEqualTo(entry);
    for (String damaged :
        List.of("02" + hex.substring(2), hex.substring(0, hex.length() - 2), hex + "00")) {
      assertThatThrownBy(() -> Entry.decode(bytes(damaged)))
          .isInstanceOf(CorruptRecordException.class);
    }
  }

  private static Bytes bytes(String hex) {
    return Bytes.wrap(HexFormat.of().parseHex(hex));
  }
}

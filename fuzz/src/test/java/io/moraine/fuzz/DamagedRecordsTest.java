package io.moraine.fuzz;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.core.Catalog;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.CorruptRecordException;
import io.moraine.versionstore.storage.Space;
import java.nio.file.Path;
import java.util.HexFormat;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Records that decode field by field, to values that their readers cannot use. */
class DamagedRecordsTest {
  @TempDir static Path folder;
  private static SampleCatalog sample;

  @BeforeAll
  static void storeOneOfEach() {
    sample = new SampleCatalog(folder);
  }

  /** HASH stands for a stored commit. */
  @ParameterizedTest
  @CsvSource({
    "lifetime, 01 01 00 00 00, holds an invalid time",
    "lifetime, 01 01 00 00 01ffffffffffffffff7f, holds a number that is out of range",
    "field-ids, 01 8080808010, holds a number that is out of range",
    "receipt, 01 00 HASH 01 0158 00 00, holds an invalid error code",
    "check-pass, 01 00, names no table",
    "check-report, 01 HASH 01 00 00 00 015b 00 00 00, holds samples that are no rows",
    "check-report, 01 HASH 01 00 00 00 046e756c6c 00 00 00, holds an invalid row"
  })
  void aRecordThatCannotBeUsedIsCalledDamaged(String kind, String digits, String problem) {
    Bytes prefix = Bytes.utf8(kind);
    Bytes key = sample.storage().scan(Space.RECORDS, prefix, prefix, 1).get(0).key();
    Bytes value =
        Bytes.wrap(
            HexFormat.of().parseHex(digits.replace("HASH", sample.preview()).replace(" ", "")));

    try (Catalog catalog = sample.open(sample.storage().with(Space.RECORDS, key, value))) {
      assertThatThrownBy(() -> RecordTargets.readers(sample).get(kind).accept(catalog))
          .isInstanceOf(CorruptRecordException.class)
          .hasMessageEndingWith(problem);
    }
  }
}

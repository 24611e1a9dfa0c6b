package io.moraine.core.audit;

import static io.moraine.core.testing.Row.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.IntNode;
import io.moraine.core.merge.MergeOptions;
import io.moraine.core.policy.Check;
import io.moraine.core.policy.Policies;
import io.moraine.core.testing.TableShape;
import io.moraine.core.testing.TestLake;
import io.moraine.format.check.Finding;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.storage.RocksStorage;
import io.moraine.versionstore.storage.Space;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.apache.iceberg.TableMetadata;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The stored keys and bytes of policies, previews, reports and passes. */
class AuditFormatTest {
  private static final String POLICY =
      "branches: {main: {checks: [{name: n, table: db.t, not-null: id}, {name: q, sql: s}]}}";
  private static final Hash BUILT_IN =
      sha256("016e 08" + hex("not-null") + "04" + hex("db.t") + "015b 01 026964");
  private static final Hash REPORTED = sha256("0171 01 0173");

  @TempDir static Path folder;
  private static Policies.Version policy;
  private static String source;
  private static String preview;
  private static long lineage;
  private static TableMetadata passed;

  @BeforeAll
  static void storeOneOfEach() {
    try (var lake = new TestLake(folder)) {
      lake.create("main", "t", TableShape.V2);
      Policies policies = lake.catalog().policies();
      policy =
          policies.apply(
              new Policies.Version(
                  1,
                  POLICY,
                  "me",
                  300,
                  "why",
                  policies.prepare(POLICY, "me", null, null).policy()));
      lake.branch("etl", "main");
      lake.table("etl", "t").append(row(1, "a", "x"));
      lake.catalog().merges().merge(GuardedLake.overriding("main"), MergeOptions.of("etl"));
      passed = lake.table("main", "t").metadata();
      lake.table("etl", "t").append(row(2, "a", "y"));
      source = lake.head("etl");
      lineage = lake.catalog().revisions().requireBranch("main").lineage();
      preview = lake.merge("etl", "main").verdict().preview().toString();
      var finding = new Finding(false, 2L, "m", List.of("c"), List.of(List.of(new IntNode(7))));
      lake.catalog()
          .reports()
          .file(preview, new Reports.Report("q", finding, "http://h", 9), TestLake.CALLER);
    }
  }

  @Test
  void pinsThePolicyAndItsVersions() {
    assertStored("policy", "", "01 01");
    assertStored("policy/", "0000000000000001", "01 55" + hex(POLICY) + "026d65 ac02 01 03776879");
  }

  @Test
  void pinsTheDefinitionsOfChecks() {
    assertThat(policy.policy().protectionOf("main").checks())
        .extracting(Check::definition)
        .containsExactly(BUILT_IN, REPORTED);
  }

  @Test
  void pinsAPreview() {
    assertStored("preview/", preview, "01" + fingerprint() + source + "046d61696e 01");
  }

  @Test
  void pinsAReport() {
    assertStored(
        "check-report/",
        fingerprint().toString() + REPORTED,
        "01"
            + preview
            + "00 0102 016d 010163 055b5b375d5d 0474657374 0108"
            + hex("http://h")
            + "09");
  }

  @Test
  void pinsAPass() {
    assertStored(
        "check-pass/",
        BUILT_IN + passed.uuid().replace("-", "") + "046d61696e",
        "01 01" + new Encoder().text(passed.metadataFileLocation()).toBytes());
  }

  private static Hash fingerprint() {
    return sha256("05" + hex("MERGE") + source + "00 046d61696e %02x".formatted(lineage));
  }

  private static void assertStored(String prefix, String key, String value) {
    try (var storage = RocksStorage.open(folder.resolve("store"))) {
      assertThat(storage.get(Space.RECORDS, bytes(hex(prefix) + key))).isEqualTo(bytes(value));
    }
  }

  private static Hash sha256(String spacedHex) {
    return Hash.of(bytes(spacedHex));
  }

  private static String hex(String text) {
    return HexFormat.of().formatHex(text.getBytes(UTF_8));
  }

  private static Bytes bytes(String spacedHex) {
    return Bytes.wrap(HexFormat.of().parseHex(spacedHex.replace(" ", "")));
  }
}

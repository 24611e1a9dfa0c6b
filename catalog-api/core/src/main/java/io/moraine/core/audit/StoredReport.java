package io.moraine.core.audit;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.moraine.core.policy.Check;
import io.moraine.format.check.Finding;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.encoding.Hash;
import java.util.List;

/** The bytes of a reported result. */
final class StoredReport {
  private static final int FORMAT_VERSION = 1;
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  private StoredReport() {}

  static Bytes encode(Reports.Report report, String reporter, Hash preview) {
    Finding finding = report.finding();
    return Encoder.versioned(FORMAT_VERSION)
        .hash(preview)
        .number(finding.passed() ? 1 : 0)
        .optional(finding.count(), Encoder::number)
        .text(finding.message())
        .list(finding.columns(), Encoder::text)
        .text(JSON.valueToTree(finding.samples()).toString())
        .text(reporter)
        .optional(report.link(), Encoder::text)
        .number(report.millis())
        .toBytes();
  }

  /** The commit that the check ran on. */
  static Hash previewOf(Bytes stored) {
    return open(stored).hash();
  }

  /** The remark is added to the message. */
  static Result decode(Bytes stored, Check check, String remark) {
    Decoder in = open(stored);
    in.hash();
    Finding finding =
        new Finding(
            in.number() == 1,
            in.optional(Decoder::number),
            in.text() + remark,
            in.list(Decoder::text),
            samplesIn(in));
    return in.end(
        new Result(
            check,
            Result.statusOf(finding),
            null,
            finding,
            in.text(),
            in.optional(Decoder::text),
            in.number()));
  }

  private static Decoder open(Bytes stored) {
    return Decoder.versioned(stored, "check report", FORMAT_VERSION);
  }

  private static List<List<JsonNode>> samplesIn(Decoder in) {
    try {
      List<List<JsonNode>> rows = JSON.readValue(in.text(), new TypeReference<>() {});
      return in.valid("row", () -> List.copyOf(rows));
    } catch (JsonProcessingException e) {
      throw in.corrupt("holds samples that are no rows");
    }
  }
}

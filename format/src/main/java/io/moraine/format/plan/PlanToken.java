package io.moraine.format.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import org.apache.iceberg.expressions.ExpressionParser;
import org.apache.iceberg.util.JsonUtil;

/**
 * A plan id or a plan task. It is not signed, as it grants nothing: whatever a client writes into
 * one, it could have asked for.
 */
public final class PlanToken {
  private static final int VERSION = 1;

  private final Query query;
  private final String fingerprint;
  private final Part part;
  private final long rows;

  /**
   * @param fingerprint of the table and the manifest lists that were planned
   * @param rows how many would be enough; 0 for all
   */
  PlanToken(Query query, String fingerprint, Part part, long rows) {
    this.query = query;
    this.fingerprint = fingerprint;
    this.part = part;
    this.rows = rows;
  }

  /** Empty for a text that is no token. */
  public static Optional<PlanToken> parse(String text) {
    try {
      JsonNode json = JsonUtil.mapper().readTree(Base64.getUrlDecoder().decode(text));
      int[] at = JsonUtil.getIntArrayOrNull("part", json);
      long entry = JsonUtil.getLong("entry", json);
      long rows = JsonUtil.getLong("rows", json);
      if (JsonUtil.getInt("v", json) != VERSION
          || at == null
          || at.length != 4
          || Arrays.stream(at).anyMatch(index -> index < 0)
          || entry < 0
          || rows < 0) {
        return Optional.empty();
      }
      var query =
          new Query(
              JsonUtil.getLongOrNull("snapshot", json),
              JsonUtil.getLongOrNull("after", json),
              JsonUtil.getInt("schema", json),
              ExpressionParser.fromJson(JsonUtil.get("filter", json)),
              JsonUtil.getBool("case", json),
              new TreeSet<>(JsonUtil.getIntegerList("stats", json)));
      return Optional.of(
          new PlanToken(
              query,
              JsonUtil.getString("of", json),
              new Part(at[0], at[1], at[2], at[3], entry),
              rows));
    } catch (IOException | RuntimeException e) {
      return Optional.empty();
    }
  }

  Query query() {
    return query;
  }

  String fingerprint() {
    return fingerprint;
  }

  Part part() {
    return part;
  }

  long rows() {
    return rows;
  }

  /** Safe in a URL's path. */
  @Override
  public String toString() {
    String json =
        JsonUtil.generate(
            out -> {
              out.writeStartObject();
              out.writeNumberField("v", VERSION);
              out.writeStringField("of", fingerprint);
              JsonUtil.writeLongFieldIfPresent("snapshot", query.snapshotId(), out);
              JsonUtil.writeLongFieldIfPresent("after", query.afterSnapshotId(), out);
              out.writeNumberField("schema", query.schemaId());
              out.writeFieldName("filter");
              ExpressionParser.toJson(query.filter(), out);
              out.writeBooleanField("case", query.isCaseSensitive());
              JsonUtil.writeIntegerArray("stats", query.statsFieldIds(), out);
              JsonUtil.writeIntegerArray(
                  "part",
                  List.of(part.snapshot(), part.snapshotEnd(), part.manifest(), part.manifestEnd()),
                  out);
              out.writeNumberField("entry", part.entry());
              out.writeNumberField("rows", rows);
              out.writeEndObject();
            },
            false);
    return Base64.getUrlEncoder().withoutPadding().encodeToString(json.getBytes(UTF_8));
  }
}

package io.moraine.format.metadata;

import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.util.JsonUtil;

/**
 * What a table or view remembers of its last import. It is a property, so it follows the table
 * through branches, merges and reverts, and a later import can tell which side has changed.
 *
 * @param source the catalog that it came from
 * @param name its name there
 * @param sourceState its fingerprint there
 * @param state its fingerprint as it arrived
 * @param untilMillis the time up to which its snapshot log is the source's
 */
public record ImportMark(
    String source, String name, String sourceState, String state, long untilMillis) {
  public static final String PROPERTY = "moraine.imported";

  /** Empty if there is none, or if someone has set the property to something else. */
  public static Optional<ImportMark> of(Map<String, String> properties) {
    String text = properties.get(PROPERTY);
    if (text == null) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          JsonUtil.parse(
              text,
              json ->
                  new ImportMark(
                      JsonUtil.getString("source", json),
                      JsonUtil.getString("name", json),
                      JsonUtil.getString("source-state", json),
                      JsonUtil.getString("state", json),
                      JsonUtil.getLong("until-ms", json))));
    } catch (IllegalArgumentException | UncheckedIOException e) {
      return Optional.empty();
    }
  }

  public String toJson() {
    return JsonUtil.mapper()
        .createObjectNode()
        .put("source", source)
        .put("name", name)
        .put("source-state", sourceState)
        .put("state", state)
        .put("until-ms", untilMillis)
        .toString();
  }
}

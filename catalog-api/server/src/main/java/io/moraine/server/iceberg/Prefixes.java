package io.moraine.server.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.server.http.PercentEncoding;
import java.net.URLEncoder;

/**
 * A revision as one path segment. Clients paste a prefix into URLs unescaped, so it is escaped with
 * {@code ~} where a URL would use {@code %}: {@code etl/daily} is {@code etl~2Fdaily}.
 */
final class Prefixes {
  private static final char ESCAPE = '~';

  private Prefixes() {}

  static String of(String revision) {
    return URLEncoder.encode(revision, UTF_8).replace("+", "%20").replace('%', ESCAPE);
  }

  static String revisionOf(String prefix) {
    return PercentEncoding.decode(prefix, ESCAPE)
        .orElseThrow(
            () ->
                new CatalogException(
                        ErrorCode.REF_NOT_FOUND,
                        "'%s' is not a prefix of this catalog".formatted(prefix))
                    .withHint("GET /iceberg/v1/config?warehouse=REVISION gives the prefix."));
  }
}

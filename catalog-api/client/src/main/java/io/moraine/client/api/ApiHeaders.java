package io.moraine.client.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;

/** Request headers that both the version-control API and the Iceberg catalog understand. */
public final class ApiHeaders {
  /** The author of the commit that a request makes, as percent-encoded UTF-8. */
  public static final String AUTHOR = "X-Moraine-Author";

  /** Replaces the generated message of a commit made through the Iceberg catalog. */
  public static final String MESSAGE = "X-Moraine-Message";

  /**
   * With {@code true}, a table created or renamed through the Iceberg catalog gets its missing
   * namespaces.
   */
  public static final String CREATE_NAMESPACES = "X-Moraine-Create-Namespaces";

  /** The reason for which a request sets a branch's protection aside, encoded like the author. */
  public static final String OVERRIDE = "X-Moraine-Override";

  private ApiHeaders() {}

  /** Percent-encodes any text for one of these headers, or for a query. */
  public static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}

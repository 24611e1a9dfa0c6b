package io.moraine.server.storage;

import java.net.URI;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Where the server's S3 is.
 *
 * @param endpoint empty for AWS
 */
record S3Address(Optional<URI> endpoint, boolean isPathStyle) {
  /**
   * The service that a URL is for, as scheme and authority without a bucket's name; empty if that
   * is not the server's.
   */
  Optional<URI> serviceOf(URI url, String region) {
    Stream<URI> services =
        endpoint
            .map(Stream::of)
            .orElseGet(
                () ->
                    Stream.of("s3." + region, "s3.dualstack." + region, "s3-fips." + region, "s3")
                        .map(
                            host ->
                                URI.create(
                                    "https://"
                                        + host
                                        + (region.startsWith("cn-")
                                            ? ".amazonaws.com.cn"
                                            : ".amazonaws.com"))));
    return services
        .filter(
            service ->
                service.getScheme().equals(url.getScheme())
                    && url.getRawUserInfo() == null
                    && url.getHost() != null
                    && portOf(service) == portOf(url)
                    && ("." + hostOf(url)).endsWith("." + hostOf(service)))
        .findFirst();
  }

  static String hostOf(URI url) {
    return url.getHost().toLowerCase(Locale.ROOT);
  }

  /** -1 for the scheme's own, which clients leave out of the {@code Host} header. */
  static int portOf(URI url) {
    return url.getPort() == (url.getScheme().equals("https") ? 443 : 80) ? -1 : url.getPort();
  }
}

package io.moraine.server.storage;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.server.http.PercentEncoding;
import java.net.URI;
import java.util.Locale;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.rest.requests.RemoteSignRequest;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/**
 * A request that an engine wants signed, taken apart. What is signed is put together from these
 * parts again, so that the storage cannot read the URL in another way than the checks did.
 *
 * @param origin scheme and authority
 * @param pathStart what comes before the key in the path
 * @param key empty for the bucket itself
 * @param headers those that start with {@code x-amz-}, in lower case
 */
record S3Request(
    String method,
    String region,
    URI origin,
    String pathStart,
    String bucket,
    String key,
    SortedMap<String, String> query,
    SortedMap<String, String> headers) {
  private static final Pattern REGION = Pattern.compile("[a-z0-9]([a-z0-9-]{0,38}[a-z0-9])?");
  private static final Pattern HEADER_NAME = Pattern.compile("[a-z0-9_-]+");
  private static final Pattern HEADER_VALUE = Pattern.compile("[ -~]*");
  private static final int MAX_URL_CHARS = 16_384;

  static S3Request parse(RemoteSignRequest request, S3Address address) {
    URI url = request.uri();
    if (request.provider() != null && !request.provider().equals("s3")) {
      throw CatalogException.invalid("Only requests to s3 are signed");
    } else if (!REGION.matcher(request.region()).matches()) {
      throw CatalogException.invalid("The region is not the name of one");
    } else if (url.toString().length() > MAX_URL_CHARS
        || !url.toString().equals(url.toASCIIString())
        || url.getRawFragment() != null) {
      throw malformed();
    }
    URI service =
        address
            .serviceOf(url, request.region())
            .orElseThrow(() -> refused("it is not to the catalog's S3 endpoint"));
    String base = service.getRawPath().replaceFirst("/+$", "") + "/";
    String path = url.getRawPath().isEmpty() ? "/" : url.getRawPath();
    if (!path.startsWith(base)) {
      throw refused("it is not to the catalog's S3 endpoint");
    }
    String host = S3Address.hostOf(service);
    String label = S3Address.hostOf(url).substring(0, url.getHost().length() - host.length());
    String[] place =
        (label.isEmpty()
                ? path.substring(base.length())
                : label.substring(0, label.length() - 1) + "/" + path.substring(base.length()))
            .split("/", 2);
    // A store that knows no buckets in host names would take the key's first folder for the bucket.
    boolean isInHost = !label.isEmpty() && !address.isPathStyle();
    int port = S3Address.portOf(service);
    return new S3Request(
        request.method(),
        request.region(),
        URI.create(
            service.getScheme()
                + "://"
                + (isInHost ? label : "")
                + host
                + (port < 0 ? "" : ":" + port)),
        isInHost ? base : base + place[0] + "/",
        place[0],
        place.length == 1 ? "" : plain(decoded(place[1])),
        queryOf(url),
        headersOf(request));
  }

  private static SortedMap<String, String> queryOf(URI url) {
    SortedMap<String, String> query = new TreeMap<>();
    for (String pair : Objects.requireNonNullElse(url.getRawQuery(), "").split("&", -1)) {
      String[] sides = pair.split("=", 2);
      if (!pair.isEmpty()
          && query.put(decoded(sides[0]), sides.length == 1 ? "" : decoded(sides[1])) != null) {
        throw refused("it repeats a parameter");
      }
    }
    return query;
  }

  private static SortedMap<String, String> headersOf(RemoteSignRequest request) {
    SortedMap<String, String> headers = new TreeMap<>();
    request
        .headers()
        .forEach(
            (given, values) -> {
              String name = given.strip().toLowerCase(Locale.ROOT);
              String value = String.join(",", values);
              if (name.startsWith("x-amz-")
                  && (!HEADER_NAME.matcher(name).matches()
                      || !HEADER_VALUE.matcher(value).matches()
                      || headers.put(name, value) != null)) {
                throw refused("a header is malformed or repeated");
              }
            });
    return headers;
  }

  /** Refuses a key or prefix that some store would resolve to another one. */
  static String plain(String key) {
    if (key.contains("//")
        || key.contains("\\")
        || key.startsWith("/")
        || key.chars().anyMatch(Character::isISOControl)
        || Stream.of(key.split("/", -1)).anyMatch(name -> name.equals(".") || name.equals(".."))) {
      throw refused("its key has '.', '..', '//', a backslash or a control character");
    }
    return key;
  }

  private static String decoded(String text) {
    return PercentEncoding.decode(text, '%').orElseThrow(S3Request::malformed);
  }

  private static CatalogException malformed() {
    return CatalogException.invalid(
        "The URL to sign is not plain percent-encoded UTF-8, or is too long");
  }

  static CatalogException refused(String reason) {
    return new CatalogException(ErrorCode.LOCATION_REFUSED, "The request is not signed: " + reason);
  }

  String encodedPath() {
    return key.isEmpty() && pathStart.length() > 1
        ? pathStart.substring(0, pathStart.length() - 1)
        : pathStart + SdkHttpUtils.urlEncodeIgnoreSlashes(key);
  }

  String encodedQuery() {
    return query.entrySet().stream()
        .map(
            pair ->
                SdkHttpUtils.urlEncode(pair.getKey())
                    + "="
                    + SdkHttpUtils.urlEncode(pair.getValue()))
        .collect(Collectors.joining("&"));
  }

  URI url() {
    return URI.create(origin + encodedPath() + (query.isEmpty() ? "" : "?" + encodedQuery()));
  }
}

package io.moraine.server.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;
import software.amazon.awssdk.identity.spi.AwsSessionCredentialsIdentity;

/**
 * AWS Signature Version 4 for a request whose body is elsewhere. The SDK's signer cannot do that:
 * it replaces the client's word on the body's hash and framing with its own.
 */
final class SignatureV4 {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);
  private static final String ALGORITHM = "AWS4-HMAC-SHA256";
  private static final String BODY_HASH = "x-amz-content-sha256";

  private SignatureV4() {}

  /**
   * The headers to send.
   *
   * @param imposed headers without which the signature is void
   */
  static SortedMap<String, String> sign(
      S3Request request, Map<String, String> imposed, AwsCredentialsIdentity keys, Instant now) {
    String time = TIME.format(now);
    SortedMap<String, String> headers = new TreeMap<>(request.headers());
    headers.putAll(imposed);
    headers.put("host", request.origin().getRawAuthority());
    headers.put("x-amz-date", time);
    headers.putIfAbsent(
        BODY_HASH,
        headers.containsKey("x-amz-trailer")
            ? "STREAMING-UNSIGNED-PAYLOAD-TRAILER"
            : "UNSIGNED-PAYLOAD");
    headers.remove("x-amz-security-token");
    if (keys instanceof AwsSessionCredentialsIdentity session) {
      headers.put("x-amz-security-token", session.sessionToken());
    }

    String names = String.join(";", headers.keySet());
    String lines =
        headers.entrySet().stream()
            .map(
                header ->
                    header.getKey() + ":" + header.getValue().strip().replaceAll(" +", " ") + "\n")
            .collect(Collectors.joining());
    String canonical =
        String.join(
            "\n",
            request.method(),
            request.encodedPath(),
            request.encodedQuery(),
            lines,
            names,
            headers.get(BODY_HASH));
    List<String> scope =
        List.of(time.substring(0, "yyyyMMdd".length()), request.region(), "s3", "aws4_request");
    byte[] key = ("AWS4" + keys.secretAccessKey()).getBytes(UTF_8);
    for (String part : scope) {
      key = hmac(key, part);
    }
    byte[] signature =
        hmac(
            key,
            String.join(
                "\n",
                ALGORITHM,
                time,
                String.join("/", scope),
                HexFormat.of().formatHex(sha256(canonical))));
    headers.put(
        "authorization",
        "%s Credential=%s/%s, SignedHeaders=%s, Signature=%s"
            .formatted(
                ALGORITHM,
                keys.accessKeyId(),
                String.join("/", scope),
                names,
                HexFormat.of().formatHex(signature)));
    return headers;
  }

  static byte[] sha256(String text) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static byte[] hmac(byte[] key, String text) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(key, "HmacSHA256"));
      return mac.doFinal(text.getBytes(UTF_8));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}

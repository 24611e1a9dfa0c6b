package io.moraine.format.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;
import software.amazon.awssdk.identity.spi.AwsSessionCredentialsIdentity;

/**
 * AWS Signature Version 4 for S3, from the hash of a body. The SDK's signer needs the body itself,
 * which remote signing never sees, and takes several times the CPU.
 */
public final class S3Signer {
  public static final String BODY_HASH = "x-amz-content-sha256";

  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);
  private static final String ALGORITHM = "AWS4-HMAC-SHA256";
  private static final String SESSION_TOKEN = "x-amz-security-token";
  private static final Pattern SPACES = Pattern.compile(" +");

  /** It changes once a day, and takes four rounds of HMAC. */
  private static volatile SigningKey lastKey = new SigningKey("", "", keyOf(new byte[1]));

  private record SigningKey(String secret, String scope, SecretKeySpec key) {}

  /**
   * What is signed.
   *
   * @param path percent-encoded, as is the query, whose parameters must be in order
   * @param headers in lower case, with {@code host} and {@link #BODY_HASH}
   */
  public record Request(
      String method, String region, String path, String query, Map<String, String> headers) {}

  private S3Signer() {}

  /** The headers to send: the request's own, and those of the signature. */
  public static SortedMap<String, String> sign(
      Request request, AwsCredentialsIdentity keys, Instant now) {
    String time = TIME.format(now);
    SortedMap<String, String> headers = new TreeMap<>(request.headers());
    headers.put("x-amz-date", time);
    headers.remove(SESSION_TOKEN);
    if (keys instanceof AwsSessionCredentialsIdentity session) {
      headers.put(SESSION_TOKEN, session.sessionToken());
    }

    String names = String.join(";", headers.keySet());
    var lines = new StringBuilder();
    headers.forEach(
        (name, value) -> lines.append(name).append(':').append(folded(value)).append('\n'));
    String canonical =
        String.join(
            "\n",
            request.method(),
            request.path(),
            request.query(),
            lines,
            names,
            headers.get(BODY_HASH));
    String scope =
        time.substring(0, "yyyyMMdd".length()) + "/" + request.region() + "/s3/aws4_request";
    byte[] signature =
        hmac(
            keyFor(keys.secretAccessKey(), scope),
            String.join("\n", ALGORITHM, time, scope, hashOf(canonical.getBytes(UTF_8))));
    headers.put(
        "authorization",
        ALGORITHM
            + " Credential="
            + keys.accessKeyId()
            + "/"
            + scope
            + ", SignedHeaders="
            + names
            + ", Signature="
            + HexFormat.of().formatHex(signature));
    return headers;
  }

  /** SHA-256, in hexadecimal. */
  public static String hashOf(byte[] content) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(content));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every JDK has SHA-256", e);
    }
  }

  private static String folded(String value) {
    return value.contains("  ") ? SPACES.matcher(value.strip()).replaceAll(" ") : value.strip();
  }

  private static SecretKeySpec keyFor(String secret, String scope) {
    SigningKey known = lastKey;
    if (!known.secret().equals(secret) || !known.scope().equals(scope)) {
      SecretKeySpec key = keyOf(("AWS4" + secret).getBytes(UTF_8));
      for (String part : scope.split("/", -1)) {
        key = keyOf(hmac(key, part));
      }
      known = new SigningKey(secret, scope, key);
      lastKey = known;
    }
    return known.key();
  }

  private static SecretKeySpec keyOf(byte[] bytes) {
    return new SecretKeySpec(bytes, "HmacSHA256");
  }

  private static byte[] hmac(SecretKeySpec key, String text) {
    try {
      Mac mac = Mac.getInstance(key.getAlgorithm());
      mac.init(key);
      return mac.doFinal(text.getBytes(UTF_8));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every JDK has HMAC with SHA-256", e);
    }
  }
}

package io.moraine.server.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.moraine.format.storage.S3Signer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;

/** Signs an engine's request, whose body the server never sees. */
final class SignatureV4 {
  private SignatureV4() {}

  /**
   * The headers to send.
   *
   * @param imposed headers without which the signature is void
   */
  static SortedMap<String, String> sign(
      S3Request request, Map<String, String> imposed, AwsCredentialsIdentity keys, Instant now) {
    Map<String, String> headers = new HashMap<>(request.headers());
    headers.putAll(imposed);
    headers.put("host", request.origin().getRawAuthority());
    headers.putIfAbsent(
        S3Signer.BODY_HASH,
        headers.containsKey("x-amz-trailer")
            ? "STREAMING-UNSIGNED-PAYLOAD-TRAILER"
            : "UNSIGNED-PAYLOAD");
    return S3Signer.sign(
        new S3Signer.Request(
            request.method(),
            request.region(),
            request.encodedPath(),
            request.encodedQuery(),
            headers),
        keys,
        now);
  }

  static byte[] sha256(String text) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}

package io.moraine.server.identity;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * What the OAuth exchange gives out: a secret's proof and an expiry, encrypted with the key in that
 * secret's row. So it is stored nowhere and ends with the row. Its holder cannot change it, for
 * want of the key, and a reader of the database cannot make one, for want of the proof.
 */
record AccessToken(long tokenId, String sealed) {
  static final int KEY_BYTES = 32;

  private static final String PREFIX = "mrna_";
  private static final Pattern TEXT = Pattern.compile(PREFIX + "([0-9]{1,18})\\.([\\w-]{91})");
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BITS = 128;

  /** What is inside. The proof is in hexadecimal. */
  record Contents(String proof, Instant expiresAt) {
    @Override
    public String toString() {
      return "Contents[until %s]".formatted(expiresAt);
    }
  }

  static Optional<AccessToken> parse(String text) {
    Matcher parts = TEXT.matcher(text);
    return parts.matches()
        ? Optional.of(new AccessToken(Long.parseLong(parts.group(1)), parts.group(2)))
        : Optional.empty();
  }

  static AccessToken seal(long tokenId, String key, Contents contents) {
    byte[] proof = HexFormat.of().parseHex(contents.proof());
    byte[] plain =
        ByteBuffer.allocate(Long.BYTES + proof.length)
            .putLong(contents.expiresAt().toEpochMilli())
            .put(proof)
            .array();
    byte[] nonce = Secrets.randomBytes(NONCE_BYTES);
    try {
      byte[] encrypted = cipher(Cipher.ENCRYPT_MODE, key, nonce).doFinal(plain);
      byte[] whole =
          ByteBuffer.allocate(NONCE_BYTES + encrypted.length).put(nonce).put(encrypted).array();
      return new AccessToken(
          tokenId, Base64.getUrlEncoder().withoutPadding().encodeToString(whole));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every Java runtime has AES-GCM", e);
    }
  }

  /** Empty if it was not sealed with this key, or has been changed. */
  Optional<Contents> open(String key) {
    byte[] whole = Base64.getUrlDecoder().decode(sealed);
    try {
      byte[] plain =
          cipher(Cipher.DECRYPT_MODE, key, Arrays.copyOf(whole, NONCE_BYTES))
              .doFinal(whole, NONCE_BYTES, whole.length - NONCE_BYTES);
      return Optional.of(
          new Contents(
              HexFormat.of().formatHex(plain, Long.BYTES, plain.length),
              Instant.ofEpochMilli(ByteBuffer.wrap(plain).getLong())));
    } catch (AEADBadTagException e) {
      return Optional.empty();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every Java runtime has AES-GCM", e);
    }
  }

  String text() {
    return PREFIX + tokenId + "." + sealed;
  }

  private static Cipher cipher(int mode, String key, byte[] nonce) throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(
        mode,
        new SecretKeySpec(HexFormat.of().parseHex(key), "AES"),
        new GCMParameterSpec(TAG_BITS, nonce));
    return cipher;
  }

  @Override
  public String toString() {
    return "AccessToken[of %d]".formatted(tokenId);
  }
}

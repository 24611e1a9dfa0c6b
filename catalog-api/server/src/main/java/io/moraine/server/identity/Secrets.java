package io.moraine.server.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.regex.Pattern;

/**
 * Tokens' secrets. A secret's hash is its proof, which access tokens carry sealed, and the proof's
 * hash is its verifier, which alone is stored.
 */
final class Secrets {
  static final String PREFIX = "mrn_";

  private static final int SECRET_BYTES = 32;
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final Pattern RECOGNISABLE =
      Pattern.compile("mrna?_[\\w.-]{20,}|eyJ[\\w-]{10,}\\.[\\w.-]+");

  private Secrets() {}

  static String create() {
    return PREFIX + HexFormat.of().formatHex(randomBytes(SECRET_BYTES));
  }

  static byte[] randomBytes(int count) {
    byte[] bytes = new byte[count];
    RANDOM.nextBytes(bytes);
    return bytes;
  }

  static byte[] proofOf(String secret) {
    return sha256(secret.getBytes(UTF_8));
  }

  static String verifierOf(byte[] proof) {
    return HexFormat.of().formatHex(sha256(proof));
  }

  /** For text from a request, into which someone may have pasted a token by mistake. */
  static String hiddenIn(String text) {
    return RECOGNISABLE.matcher(text).replaceAll("[a token]");
  }

  private static byte[] sha256(byte[] bytes) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(bytes);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java runtime has SHA-256", e);
    }
  }
}

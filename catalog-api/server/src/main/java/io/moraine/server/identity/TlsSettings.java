package io.moraine.server.identity;

import io.moraine.client.Trust;
import io.moraine.core.error.CatalogException;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.impl.KeyStoreHelper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;

/** The PEM files with which the server speaks TLS. */
public record TlsSettings(Path certificate, Path key) {
  /** Refuses here, in one line, what would fail inside Quarkus or in every handshake. */
  static TlsSettings checked(Path certificate, Path key) {
    X509Certificate own = certificates("--tls-cert", certificate).get(0);
    if (own.getNotAfter().toInstant().isBefore(Instant.now())) {
      throw CatalogException.invalid(
          "The certificate in %s expired at %s"
              .formatted(certificate, own.getNotAfter().toInstant()));
    }
    byte[] keyText = read(key);
    if (!isKeyOf(own, read(certificate), keyText)) {
      throw CatalogException.invalid(
              "%s does not hold the private key of the first certificate in %s"
                  .formatted(key, certificate))
          .withHint(
              "The key is RSA or EC, in PEM and without a passphrase. The server's own certificate"
                  + " comes first.");
    }
    return new TlsSettings(certificate, key);
  }

  static List<X509Certificate> certificates(String setting, Path file) {
    try {
      return Trust.certificatesIn(file);
    } catch (IllegalArgumentException e) {
      throw CatalogException.invalid(setting + ": " + e.getMessage());
    }
  }

  private static byte[] read(Path file) {
    try {
      return Files.readAllBytes(file);
    } catch (IOException e) {
      throw CatalogException.invalid(
          "Cannot read %s: %s"
              .formatted(
                  file,
                  Files.exists(file) ? "it is not a readable file" : "there is no such file"));
    }
  }

  private static boolean isKeyOf(X509Certificate own, byte[] chain, byte[] key) {
    KeyStore store;
    try {
      store =
          new PemKeyCertOptions()
              .setCertValue(Buffer.buffer(chain))
              .setKeyValue(Buffer.buffer(key))
              .loadKeyStore(null);
    } catch (Exception e) {
      // Vert.x declares no narrower type, and its message may quote the key.
      return false;
    }
    try {
      var secret =
          (PrivateKey)
              store.getKey(
                  store.aliases().nextElement(), KeyStoreHelper.DUMMY_PASSWORD.toCharArray());
      Signature signature =
          Signature.getInstance(
              secret.getAlgorithm().equals("RSA") ? "SHA256withRSA" : "SHA256withECDSA");
      signature.initSign(secret);
      byte[] signed = signature.sign();
      signature.initVerify(own.getPublicKey());
      return signature.verify(signed);
    } catch (GeneralSecurityException e) {
      return false;
    }
  }

  void configureQuarkus() {
    QuarkusProperties.set("quarkus.tls.listener.key-store.pem.own.cert", certificate.toString());
    QuarkusProperties.set("quarkus.tls.listener.key-store.pem.own.key", key.toString());
    QuarkusProperties.set("quarkus.tls.listener.protocols", "TLSv1.3,TLSv1.2");
    QuarkusProperties.set("quarkus.http.tls-configuration-name", "listener");
    QuarkusProperties.set("quarkus.http.insecure-requests", "disabled");
  }
}

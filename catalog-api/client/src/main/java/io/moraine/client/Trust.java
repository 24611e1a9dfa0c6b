package io.moraine.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** The certificate authorities of the Java runtime, and some private ones beside them. */
public final class Trust {
  private final List<X509Certificate> certificates;

  private Trust(List<X509Certificate> certificates) {
    this.certificates = certificates;
  }

  /** Throws {@link IllegalArgumentException} unless the file holds PEM certificates. */
  public static Trust withCertificatesIn(Path file) {
    List<X509Certificate> all = new ArrayList<>(certificatesIn(file));
    try {
      all.addAll(
          List.of(((X509TrustManager) managers(null).getTrustManagers()[0]).getAcceptedIssuers()));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("The Java runtime's own certificates cannot be read", e);
    }
    return new Trust(List.copyOf(all));
  }

  /** At least one, or it throws {@link IllegalArgumentException}. */
  public static List<X509Certificate> certificatesIn(Path file) {
    try {
      // A server's file may hold its key too, on which the factory would fail.
      String pem =
          Pattern.compile("-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----")
              .matcher(Files.readString(file, ISO_8859_1))
              .results()
              .map(block -> block.group() + "\n")
              .collect(Collectors.joining());
      if (pem.isEmpty()) {
        throw new IllegalArgumentException(file + " holds no PEM certificate");
      }
      return CertificateFactory.getInstance("X.509")
          .generateCertificates(new ByteArrayInputStream(pem.getBytes(ISO_8859_1)))
          .stream()
          .map(X509Certificate.class::cast)
          .toList();
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "Cannot read %s: %s"
              .formatted(
                  file, Files.exists(file) ? "it is not a readable file" : "there is no such file"),
          e);
    } catch (CertificateException e) {
      throw new IllegalArgumentException(file + " holds a damaged certificate", e);
    }
  }

  public List<X509Certificate> certificates() {
    return certificates;
  }

  public SSLContext sslContext() {
    try {
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(null, null);
      for (X509Certificate certificate : certificates) {
        store.setCertificateEntry(Integer.toString(store.size()), certificate);
      }
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, managers(store).getTrustManagers(), null);
      return context;
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalStateException("Every Java runtime has TLS", e);
    }
  }

  private static TrustManagerFactory managers(@Nullable KeyStore store)
      throws GeneralSecurityException {
    TrustManagerFactory factory =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(store);
    return factory;
  }
}

package io.moraine.cli.run;

import io.moraine.cli.command.Failure;
import io.moraine.client.Trust;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateEncodingException;
import java.security.cert.X509Certificate;
import java.util.Base64;

/** A PEM file for Python's requests, which trusts one file in place of all that it knew. */
final class CaBundle {
  private CaBundle() {}

  /** The file lasts as long as this process. */
  static Path write(Trust trust) {
    try {
      StringBuilder pem = new StringBuilder();
      for (X509Certificate certificate : trust.certificates()) {
        pem.append("-----BEGIN CERTIFICATE-----\n")
            .append(
                Base64.getMimeEncoder(64, new byte[] {'\n'})
                    .encodeToString(certificate.getEncoded()))
            .append("\n-----END CERTIFICATE-----\n");
      }
      Path file = Files.createTempFile("moraine-ca-", ".pem");
      file.toFile().deleteOnExit();
      return Files.writeString(file, pem);
    } catch (IOException | CertificateEncodingException e) {
      throw new Failure(
          "STATE_FAILURE",
          "Cannot write the job's certificates to a temporary file: " + e.getMessage(),
          "Set REQUESTS_CA_BUNDLE yourself.");
    }
  }
}

package io.moraine.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** A new certificate for 127.0.0.1 that is its own CA, and its key, as PEM files. */
public record SelfSigned(Path certificate, Path key) {
  private static final String PASSWORD = "unused";

  /** The algorithm is RSA or EC. */
  public static SelfSigned create(Path folder, String algorithm) {
    Path store = folder.resolve(algorithm + ".p12");
    Exit made =
        ChildProcess.run(
            List.of(
                Project.java().resolveSibling("keytool").toString(),
                "-J-XX:TieredStopAtLevel=1",
                "-genkeypair",
                "-alias",
                "own",
                "-keyalg",
                algorithm,
                "-dname",
                "CN=localhost",
                "-ext",
                "san=ip:127.0.0.1",
                "-ext",
                "bc:critical=ca:true",
                "-ext",
                "ku=digitalSignature,keyCertSign",
                "-keystore",
                store.toString(),
                "-storepass",
                PASSWORD),
            Map.of());
    if (made.code() != 0) {
      throw new IllegalStateException(made.output());
    }
    try {
      KeyStore keys = KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
      return new SelfSigned(
          Files.writeString(
              folder.resolve(algorithm + ".crt"),
              pem("CERTIFICATE", keys.getCertificate("own").getEncoded())),
          Files.writeString(
              folder.resolve(algorithm + ".key"),
              pem("PRIVATE KEY", keys.getKey("own", PASSWORD.toCharArray()).getEncoded())));
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String pem(String label, byte[] bytes) {
    return "-----BEGIN %s-----\n%s\n-----END %1$s-----\n"
        .formatted(label, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(bytes));
  }
}

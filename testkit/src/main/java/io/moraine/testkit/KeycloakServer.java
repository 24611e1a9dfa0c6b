package io.moraine.testkit;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A Keycloak on loopback, without clustering, whose realms live in memory. One runs at a time. */
public final class KeycloakServer implements AutoCloseable {
  private static final String FOLDER = "catalog-api/server/target/dependency";

  private final ChildProcess process;
  private final URI url;

  private KeycloakServer(ChildProcess process, URI url) {
    this.process = process;
    this.url = url;
  }

  /** Returns at once, since a start takes long. {@link #awaitReady} waits for it. */
  public static KeycloakServer launch(String realm, String realmJson) {
    try {
      Path home = installed();
      Files.writeString(
          Files.createDirectories(home.resolve("data/import")).resolve("realm.json"), realmJson);
      int port = Ports.free();
      String base = "http://127.0.0.1:" + port;
      List<String> command =
          List.of(
              home.resolve("bin/kc.sh").toString(),
              "start",
              "--db=dev-mem",
              "--cache=local",
              "--import-realm",
              "--http-enabled=true",
              "--http-host=127.0.0.1",
              "--http-management-host=127.0.0.1",
              "--http-port=" + port,
              "--hostname=" + base);
      Map<String, String> environment =
          Map.of(
              "JAVA",
              Project.java().toString(),
              "JAVA_OPTS",
              "-Xms256m -Xmx768m -XX:TieredStopAtLevel=1 -XX:+UseParallelGC -XX:MetaspaceSize=256m"
                  + " -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote");
      return new KeycloakServer(
          ChildProcess.start(command, environment), URI.create(base + "/realms/" + realm));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The folder stays, as Keycloak rebuilds itself in it at its first start. */
  private static Path installed() throws IOException {
    Path folder = Project.root().resolve(FOLDER);
    Path home = folder.resolve("keycloak");
    if (!Files.exists(home)) {
      Path draft = Files.createTempDirectory(folder, "unpacking");
      Exit unpacked =
          ChildProcess.run(
              List.of(
                  "tar",
                  "-xzf",
                  folder.resolve("keycloak-quarkus-dist.tar.gz").toString(),
                  "--strip-components=1",
                  "-C",
                  draft.toString()),
              Map.of());
      if (unpacked.code() != 0) {
        throw new IllegalStateException("`./mvnw verify` fetches Keycloak: " + unpacked.err());
      }
      Files.move(draft, home);
    }
    return home;
  }

  public void awaitReady() {
    process.await("Keycloak to listen", () -> process.out().contains("Listening on") && answers());
  }

  /** It answers 503 while it still imports. */
  private boolean answers() {
    try (InputStream in = url.toURL().openStream()) {
      return in.read() >= 0;
    } catch (IOException e) {
      return false;
    }
  }

  public URI issuer() {
    return url;
  }

  @Override
  public void close() {
    process.kill();
  }
}

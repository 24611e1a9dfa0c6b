package io.moraine.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * SeaweedFS as an S3 server on loopback, with one bucket and STS. It refuses requests that are not
 * signed with the keys in {@link #fileIoProperties}.
 */
public final class S3Server implements AutoCloseable {
  public static final String BUCKET = "lake";

  /** A role that may do everything, so that only a session's own policy restricts it. */
  public static final String ROLE = "arn:aws:iam::role/engines";

  private static final String HOST = "127.0.0.1";
  private static final String ACCESS_KEY = "moraine-test";
  private static final String SECRET_KEY = "moraine-test-secret";
  private static final String IDENTITIES =
      """
      {"identities": [{
        "name": "test",
        "credentials": [{"accessKey": "%s", "secretKey": "%s"}],
        "actions": ["Admin", "Read", "Write", "List", "Tagging"]}]}
      """
          .formatted(ACCESS_KEY, SECRET_KEY);
  private static final String IAM =
      """
      {"sts": {"tokenDuration": "1h", "maxSessionLength": "12h", "issuer": "test", "signingKey": "%s"},
       "policy": {"defaultEffect": "Deny"},
       "roles": [{"roleName": "engines", "roleArn": "%s", "attachedPolicies": ["all"],
         "trustPolicy": {"Version": "2012-10-17", "Statement": [
           {"Effect": "Allow", "Principal": "*", "Action": ["sts:AssumeRole"]}]}}],
       "policies": [{"name": "all", "document": {"Version": "2012-10-17", "Statement": [
         {"Effect": "Allow", "Action": ["s3:*"], "Resource": ["*"]}]}}]}
      """;

  /** SeaweedFS would make an administrator of the dummy keys that every test process has. */
  private static final Map<String, String> NO_KEYS =
      Map.of("AWS_ACCESS_KEY_ID", "", "AWS_SECRET_ACCESS_KEY", "");

  private static final List<String> SERVICES = List.of("master", "volume", "filer", "s3");
  private static final int PROBE_TIMEOUT_MILLIS = 30_000;

  private final Path weed;
  private final Path folder;
  private final Map<String, Integer> ports;
  private ChildProcess process;

  private S3Server(Path weed, Path folder) throws IOException {
    this.weed = weed;
    this.folder = Files.createDirectories(folder).toAbsolutePath();
    Files.writeString(folder.resolve("identities.json"), IDENTITIES);
    byte[] signingKey = new byte[32];
    new SecureRandom().nextBytes(signingKey);
    Files.writeString(
        folder.resolve("iam.json"),
        IAM.formatted(Base64.getEncoder().encodeToString(signingKey), ROLE));
    ports = freePorts();
    process = ChildProcess.start(command(), NO_KEYS);
    awaitReady();
  }

  /** Returns when the bucket takes writes. Needs {@code weed}; see {@link Programs}. */
  public static S3Server start(Path folder) {
    try {
      return new S3Server(Programs.require("weed"), folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public URI endpoint() {
    return url("s3", "");
  }

  /** The {@code s3://} location of a key in the bucket. */
  public String location(String key) {
    return "s3://" + BUCKET + "/" + key;
  }

  /** All that Iceberg's {@code S3FileIO} needs to use the bucket. */
  public Map<String, String> fileIoProperties() {
    Map<String, String> properties = new TreeMap<>(credentials());
    properties.put("s3.endpoint", endpoint().toString());
    properties.put("s3.path-style-access", "true");
    properties.put("client.region", "us-east-1");
    return properties;
  }

  /** The properties that a client must bring itself, since the catalog never hands them out. */
  public Map<String, String> credentials() {
    return Map.of("s3.access-key-id", ACCESS_KEY, "s3.secret-access-key", SECRET_KEY);
  }

  /** An outage: connections are refused until {@link #restart}. */
  public void stop() {
    process.kill();
  }

  /** Starts again with the same objects and ports. */
  public void restart() {
    process.kill();
    process = ChildProcess.start(command(), NO_KEYS);
    awaitReady();
  }

  @Override
  public void close() {
    process.kill();
    SERVICES.forEach(this::removeSockets);
  }

  // Beside its ports SeaweedFS opens Unix sockets, always in /tmp, and a kill leaves them there.
  private void removeSockets(String service) {
    String prefix = "/tmp/seaweedfs-" + service + "-";
    try {
      Files.deleteIfExists(Path.of(prefix + ports.get(service + ".port") + ".sock"));
      Files.deleteIfExists(Path.of(prefix + "grpc-" + ports.get(service + ".port.grpc") + ".sock"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<String> command() {
    List<String> command =
        new ArrayList<>(
            List.of(
                weed.toString(),
                "-logtostderr=true",
                "server",
                "-dir=" + folder,
                "-ip=" + HOST,
                "-ip.bind=" + HOST,
                "-master.telemetry=false",
                // Without this a restarted master sits out an election of 20 seconds.
                "-master.peers=none",
                "-master.volumeSizeLimitMB=512",
                "-volume.max=40",
                "-volume.minFreeSpace=64MiB",
                "-s3",
                "-s3.port.iceberg=0",
                "-s3.iam.config=" + folder.resolve("iam.json"),
                "-s3.config=" + folder.resolve("identities.json")));
    ports.forEach((flag, port) -> command.add("-" + flag + "=" + port));
    return command;
  }

  // The filer needs no signature. A write to it creates the bucket's folder, and one too large to
  // be kept inline succeeds only when the master has a leader and a volume.
  private void awaitReady() {
    URI probe = url("filer", "/buckets/" + BUCKET + "/.ready");
    process.await("SeaweedFS to take writes", () -> status("PUT", probe) / 100 == 2);
    process.await("SeaweedFS to tidy up", () -> status("DELETE", probe) / 100 == 2);
    // Once it has a volume, a master holds S3 writes until it is 15 seconds old. No flag shortens
    // that, and a test must not take it for a slow server.
    URI assign = url("master", "/dir/assign?collection=" + BUCKET);
    process.await("the master to warm up", () -> status("GET", assign) == 200);
    process.await("the S3 gateway", () -> status("GET", url("s3", "/status")) == 200);
  }

  private URI url(String service, String path) {
    return URI.create("http://" + HOST + ":" + ports.get(service + ".port") + path);
  }

  private static int status(String method, URI url) {
    try {
      var connection = (HttpURLConnection) url.toURL().openConnection(Proxy.NO_PROXY);
      try {
        connection.setReadTimeout(PROBE_TIMEOUT_MILLIS);
        connection.setRequestMethod(method);
        if (method.equals("PUT")) {
          connection.setDoOutput(true);
          connection.getOutputStream().write(new byte[4096]);
        }
        return connection.getResponseCode();
      } finally {
        connection.disconnect();
      }
    } catch (IOException notYet) {
      return 0;
    }
  }

  // All sockets stay open until the last is bound, so that no two listeners get the same port.
  private static Map<String, Integer> freePorts() throws IOException {
    Map<String, Integer> ports = new LinkedHashMap<>();
    List<ServerSocket> sockets = new ArrayList<>();
    try {
      for (String service : SERVICES) {
        for (String flag : List.of(service + ".port", service + ".port.grpc")) {
          ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
          sockets.add(socket);
          ports.put(flag, socket.getLocalPort());
        }
      }
    } finally {
      for (ServerSocket socket : sockets) {
        socket.close();
      }
    }
    return ports;
  }
}

package io.moraine.format.storage;

import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.aws.s3.S3FileIO;

/** The terms on which Moraine reaches S3. */
public final class S3Clients {
  /** Iceberg's own back-off would keep a client waiting for a minute while S3 is down. */
  private static final Map<String, String> DEFAULTS =
      Map.of(
          "s3.retry.num-retries",
          "3",
          "s3.retry.min-wait-ms",
          "100",
          "s3.retry.max-wait-ms",
          "1000");

  private S3Clients() {}

  public static S3FileIO open(Map<String, String> given) {
    S3FileIO io = new S3FileIO();
    io.initialize(withDefaults(given));
    return io;
  }

  public static Map<String, String> withDefaults(Map<String, String> given) {
    Map<String, String> properties = new HashMap<>(DEFAULTS);
    properties.putAll(given);
    boolean hasKeys =
        given.containsKey("s3.access-key-id") || System.getenv("AWS_ACCESS_KEY_ID") != null;
    if (hasKeys && System.getenv("AWS_REGION") == null) {
      // Without a region the SDK would ask the cloud's metadata service for one.
      properties.putIfAbsent("client.region", "us-east-1");
    }
    return properties;
  }
}

package io.moraine.server.storage;

import io.moraine.format.storage.S3Clients;
import io.moraine.format.storage.WarehouseException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.aws.s3.S3FileIO;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;
import software.amazon.awssdk.identity.spi.IdentityProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** S3 as the server itself reaches it, by the {@code --io} properties. */
final class S3Store implements AutoCloseable {
  private static final int MAX_LISTED = 1000;

  private final S3FileIO io = new S3FileIO();
  private final Map<String, String> properties;

  /** What a look for a file shows. */
  enum Sight {
    FILE,
    NOTHING,

    /** Nothing, in SeaweedFS, which obeys headers that a signature does not cover. */
    NOTHING_IN_SEAWEEDFS
  }

  S3Store(Map<String, String> ioProperties) {
    properties = S3Clients.withDefaults(ioProperties);
    io.initialize(properties);
  }

  /** Empty for AWS. */
  Optional<URI> endpoint() {
    return client().serviceClientConfiguration().endpointOverride();
  }

  S3Address address() {
    return new S3Address(endpoint(), Boolean.parseBoolean(properties.get("s3.path-style-access")));
  }

  Region region() {
    return client().serviceClientConfiguration().region();
  }

  IdentityProvider<? extends AwsCredentialsIdentity> keys() {
    return client().serviceClientConfiguration().credentialsProvider();
  }

  Sight look(String bucket, String key) {
    try {
      client().headObject(request -> request.bucket(bucket).key(key));
      return Sight.FILE;
    } catch (SdkException e) {
      if (e instanceof S3Exception refusal && refusal.statusCode() == 404) {
        return refusal
                .awsErrorDetails()
                .sdkHttpResponse()
                .firstMatchingHeader("Server")
                .orElse("")
                .startsWith("SeaweedFS")
            ? Sight.NOTHING_IN_SEAWEEDFS
            : Sight.NOTHING;
      }
      throw new WarehouseException("look at", "s3://" + bucket + "/" + key, e);
    }
  }

  /** The first thousand. */
  List<Prefix> subfolders(Prefix folder) {
    try {
      return client()
          .listObjectsV2Paginator(
              request -> request.bucket(folder.bucket()).prefix(folder.path()).delimiter("/"))
          .commonPrefixes()
          .stream()
          .limit(MAX_LISTED)
          .map(child -> new Prefix(folder.bucket(), child.prefix()))
          .toList();
    } catch (SdkException e) {
      throw new WarehouseException("list", folder.toString(), e);
    }
  }

  /** Whether the catalog has written a table's metadata below a folder. */
  boolean hasMetadata(Prefix table) {
    try {
      // The catalog's names start with a number, padded with zeros.
      return client()
          .listObjectsV2Paginator(
              request -> request.bucket(table.bucket()).prefix(table.path() + "metadata/0"))
          .contents()
          .stream()
          .anyMatch(file -> file.key().contains(Reach.METADATA_MARK));
    } catch (SdkException e) {
      throw new WarehouseException("list", table.toString(), e);
    }
  }

  private S3Client client() {
    return io.client();
  }

  @Override
  public void close() {
    io.close();
  }
}

package io.moraine.server.storage;

import io.moraine.format.storage.Locations;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A folder in a bucket.
 *
 * @param path ends with a slash, so that it cannot match the start of a sibling's name
 */
record Prefix(String bucket, String path) {
  private static final Pattern LOCATION =
      Pattern.compile("s3://([A-Za-z0-9][\\w.-]*)/((?:[^/\\\\?#]+/)*)");

  /** Empty for a folder that is not in S3, or that stores and clients would read differently. */
  static Optional<Prefix> of(String normalizedFolder) {
    Matcher parts = LOCATION.matcher(Locations.child(normalizedFolder, ""));
    return normalizedFolder.length() <= 1100 && parts.matches()
        ? Optional.of(new Prefix(parts.group(1), parts.group(2)))
        : Optional.empty();
  }

  boolean holds(String otherBucket, String key) {
    return bucket.equals(otherBucket) && key.startsWith(path);
  }

  boolean holds(Prefix other) {
    return holds(other.bucket, other.path);
  }

  @Override
  public String toString() {
    return "s3://" + bucket + "/" + path;
  }
}

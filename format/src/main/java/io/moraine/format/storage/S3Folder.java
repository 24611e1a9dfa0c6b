package io.moraine.format.storage;

import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.S3Error;

/**
 * A prefix in a bucket. It does not go through Iceberg's {@code S3FileIO}, which cuts a key off at
 * {@code ?} or {@code #}: told to delete {@code a.parquet#old}, that deletes {@code a.parquet}.
 */
final class S3Folder implements Folder {
  private static final int MAX_KEYS_PER_DELETE = 1000;
  private static final Pattern SLASHES = Pattern.compile("//+");
  private static final Pattern QUERY = Pattern.compile("(?s)[?#].*");

  private final S3Client client;
  private final String bucket;
  private final String prefix;

  /** Iceberg's client takes any scheme. */
  private final Pattern inside;

  S3Folder(S3Client client, String location) {
    this.client = client;
    String[] parts = Locations.child(location, "").substring("s3://".length()).split("/", 2);
    bucket = parts[0];
    prefix = parts[1];
    inside =
        Pattern.compile(
            Stream.of((bucket + "/" + prefix).split("/+"))
                .map(Pattern::quote)
                .collect(Collectors.joining("/+", "(?s)[^/]+://(?:[^/@]*@)?", "/+(.*)")));
  }

  @Override
  public String locationOf(String key) {
    return "s3://" + bucket + "/" + prefix + key;
  }

  @Override
  public Optional<String> keyOf(String location) {
    Matcher matcher = inside.matcher(location);
    return matcher.matches() ? Optional.of(matcher.group(1)) : Optional.empty();
  }

  /** Hadoop's client and some servers fold slashes, and Iceberg's drops what looks like a query. */
  @Override
  public String canonical(String key) {
    return SLASHES.matcher(QUERY.matcher(key).replaceFirst("")).replaceAll("/");
  }

  @Override
  public void list(Consumer<Item> onFile, Consumer<String> onLinked) {
    try {
      client
          .listObjectsV2Paginator(request -> request.bucket(bucket).prefix(prefix))
          .contents()
          .forEach(
              object -> {
                if (!object.key().endsWith("/")) {
                  onFile.accept(
                      new Item(
                          object.key().substring(prefix.length()),
                          object.size(),
                          wholeSeconds(object.lastModified())));
                }
              });
    } catch (SdkException e) {
      throw new WarehouseException("list", locationOf(""), e);
    }
  }

  @Override
  public Optional<Item> find(String key) {
    try {
      HeadObjectResponse head =
          client.headObject(request -> request.bucket(bucket).key(prefix + key));
      return Optional.of(new Item(key, head.contentLength(), wholeSeconds(head.lastModified())));
    } catch (NoSuchKeyException e) {
      return key.equals(canonical(key)) ? Optional.empty() : find(canonical(key));
    } catch (SdkException e) {
      throw new WarehouseException("look at", locationOf(key), e);
    }
  }

  /** A listing may be more exact than a header, and both must give one file the same age. */
  private static long wholeSeconds(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS).toEpochMilli();
  }

  @Override
  public void delete(List<String> keys) {
    for (int from = 0; from < keys.size(); from += MAX_KEYS_PER_DELETE) {
      List<ObjectIdentifier> objects =
          keys.subList(from, Math.min(keys.size(), from + MAX_KEYS_PER_DELETE)).stream()
              .map(key -> ObjectIdentifier.builder().key(prefix + key).build())
              .toList();
      List<S3Error> errors;
      try {
        errors =
            client
                .deleteObjects(
                    request ->
                        request
                            .bucket(bucket)
                            .delete(delete -> delete.objects(objects).quiet(true)))
                .errors();
      } catch (SdkException e) {
        throw new WarehouseException("delete files in", locationOf(""), e);
      }
      if (!errors.isEmpty()) {
        throw new WarehouseException(
            "delete",
            "s3://" + bucket + "/" + errors.get(0).key(),
            new IOException(errors.get(0).message()));
      }
    }
  }

  @Override
  public void removeIfEmpty(String key) {
    // A bucket has no folders.
  }
}

package io.moraine.format.folder;

import io.moraine.format.storage.Locations;
import io.moraine.format.storage.S3Clients;
import io.moraine.format.storage.WarehouseException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileInfo;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Prefixes in S3. Some writers store an empty object for each folder, which is never listed. */
final class BucketStorage implements ClientStorage {
  private final S3FileIO s3;

  BucketStorage(Map<String, String> properties) {
    s3 = S3Clients.open(properties);
  }

  @Override
  public FileIO io() {
    return s3;
  }

  @Override
  public Children childrenOf(String location) {
    String folder = Locations.child(Locations.normalize(location), "");
    String[] parts = folder.substring("s3://".length()).split("/", 2);
    int start = parts[1].length();
    var children = new Children(new ArrayList<>(), new ArrayList<>());
    try {
      for (var page :
          s3.client()
              .listObjectsV2Paginator(
                  request -> request.bucket(parts[0]).prefix(parts[1]).delimiter("/"))) {
        for (var below : page.commonPrefixes()) {
          children.folders().add(below.prefix().substring(start, below.prefix().length() - 1));
        }
        page.contents().forEach(object -> children.files().add(object.key().substring(start)));
      }
    } catch (UncheckedIOException | SdkException e) {
      throw new WarehouseException("list", location, e);
    }
    children.files().remove("");
    children.folders().remove("");
    return children;
  }

  @Override
  public List<Item> filesBelow(String root, String subfolder, Predicate<String> isWanted) {
    int start = Locations.child(root, "").length();
    List<Item> items = new ArrayList<>();
    for (FileInfo object : s3.listPrefix(Locations.child(root, subfolder))) {
      String key = object.location().substring(start);
      if (!key.isEmpty() && !key.endsWith("/")) {
        items.add(new Item(key, object.size(), object.createdAtMillis(), true));
      }
    }
    return items;
  }

  @Override
  public boolean seesFolder(String location) {
    try {
      return s3.listPrefix(location + "/").iterator().hasNext();
    } catch (S3Exception e) {
      // The keys may open only the folder that is imported.
      return false;
    }
  }
}

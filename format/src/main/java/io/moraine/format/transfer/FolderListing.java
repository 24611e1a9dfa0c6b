package io.moraine.format.transfer;

import static java.util.Objects.requireNonNull;

import io.moraine.format.storage.ConfinedFileIO;
import io.moraine.format.storage.Locations;
import io.moraine.format.storage.WarehouseException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;

/** Lists one folder at a time, on local disk or S3, so that a walk can stay out of data folders. */
final class FolderListing implements AutoCloseable {
  private final Map<String, String> ioProperties;
  private @Nullable S3FileIO s3;

  /** The names of what is directly in a folder, in order. */
  record Children(List<String> folders, List<String> files) {}

  FolderListing(Map<String, String> ioProperties) {
    this.ioProperties = ioProperties;
  }

  /** Nothing if there is no such folder. */
  Children of(String location) {
    String folder = Locations.child(Locations.normalize(location), "");
    try {
      return Locations.isLocal(folder) ? onDisk(folder) : inBucket(folder);
    } catch (IOException | UncheckedIOException | SdkException e) {
      throw new WarehouseException("list", location, e);
    }
  }

  private static Children onDisk(String folder) throws IOException {
    try (Stream<Path> paths = Files.list(Path.of(folder.substring("file://".length())))) {
      Map<Boolean, List<String>> names =
          paths
              .sorted()
              .collect(
                  Collectors.partitioningBy(
                      Files::isDirectory,
                      Collectors.mapping(
                          path -> path.getFileName().toString(), Collectors.toList())));
      return new Children(requireNonNull(names.get(true)), requireNonNull(names.get(false)));
    } catch (NoSuchFileException | NotDirectoryException e) {
      return new Children(List.of(), List.of());
    }
  }

  private Children inBucket(String folder) {
    if (s3 == null) {
      s3 = new S3FileIO();
      s3.initialize(ConfinedFileIO.withS3Defaults(ioProperties));
    }
    String[] parts = folder.substring("s3://".length()).split("/", 2);
    int start = parts[1].length();
    var children = new Children(new ArrayList<>(), new ArrayList<>());
    for (var page :
        s3.client()
            .listObjectsV2Paginator(
                request -> request.bucket(parts[0]).prefix(parts[1]).delimiter("/"))) {
      page.commonPrefixes()
          .forEach(
              below ->
                  children
                      .folders()
                      .add(below.prefix().substring(start, below.prefix().length() - 1)));
      page.contents().forEach(object -> children.files().add(object.key().substring(start)));
    }
    // Some writers store an empty object for each folder.
    children.files().remove("");
    children.folders().remove("");
    return children;
  }

  @Override
  public void close() {
    if (s3 != null) {
      s3.close();
    }
  }
}

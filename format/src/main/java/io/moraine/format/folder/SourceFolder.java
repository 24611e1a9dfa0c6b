package io.moraine.format.folder;

import io.moraine.format.rows.DataException;
import io.moraine.format.storage.ConfinedFileIO;
import io.moraine.format.storage.LocalFileIO;
import io.moraine.format.storage.Locations;
import io.moraine.format.storage.WarehouseException;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** A folder on disk or in S3 that is only read. A file's key is its path from there. */
public final class SourceFolder implements AutoCloseable {
  private static final Pattern SCHEME = Pattern.compile("(?s)file:/.*|[a-zA-Z][\\w+.-]*://.*");
  private static final String LOCAL = "file://";

  private final String location;
  private final FileIO io;

  /**
   * A file as it is listed.
   *
   * @param isRegular false for a link or a pipe
   */
  public record Item(String key, long bytes, long modifiedMillis, boolean isRegular) {}

  private SourceFolder(String location, FileIO io) {
    this.location = location;
    this.io = io;
  }

  /** Takes a folder as a user types it, and the properties of Iceberg's {@code S3FileIO}. */
  public static SourceFolder open(String typed, Map<String, String> properties) {
    if (typed.isBlank()) {
      throw new DataException("The folder's name is empty");
    } else if (!SCHEME.matcher(typed).matches()) {
      return onDisk(typed);
    }
    String normal = Locations.normalize(typed);
    if (Locations.isLocal(normal)) {
      return onDisk(normal.substring(LOCAL.length()));
    }
    var s3 = new S3FileIO();
    s3.initialize(ConfinedFileIO.withS3Defaults(properties));
    return new SourceFolder(normal.replaceFirst("/+$", ""), s3);
  }

  private static SourceFolder onDisk(String path) {
    try {
      // One folder has one name, so that a second import knows it.
      Path real = Path.of(path).toRealPath();
      if (!Files.isDirectory(real)) {
        throw new DataException(
            path + " is a file, not a folder",
            "Give the folder that holds the table's files, or copy this one in with `moraine"
                + " load`.");
      }
      return new SourceFolder(Locations.normalize(Locations.of(real)), new LocalFileIO());
    } catch (NoSuchFileException | InvalidPathException e) {
      throw new DataException("There is no folder " + path);
    } catch (IOException e) {
      throw new WarehouseException("open", path, e);
    }
  }

  public String location() {
    return location;
  }

  public String locationOf(String key) {
    return Locations.child(location, key);
  }

  /** Empty if the location is not in this folder. */
  public Optional<String> keyOf(String other) {
    String normal = Locations.normalize(other);
    String prefix = locationOf("");
    return normal.startsWith(prefix)
        ? Optional.of(normal.substring(prefix.length()))
        : Optional.empty();
  }

  public InputFile file(String key) {
    return io.newInputFile(checked(key));
  }

  public InputFile file(String key, long bytes) {
    return io.newInputFile(checked(key), bytes);
  }

  private String checked(String key) {
    String file = Locations.normalize(locationOf(key));
    if (io instanceof S3FileIO && (file.contains("?") || file.contains("#"))) {
      throw new DataException("its name holds ? or #, where Iceberg's S3 client cuts a name off");
    }
    return file;
  }

  /**
   * All files below a subfolder, in the order of their keys. No link is followed.
   *
   * @param subfolder ends with a slash, or is empty
   * @param isWanted gets the key of a folder. It only saves work: files of others may be listed
   */
  public List<Item> list(String subfolder, Predicate<String> isWanted) {
    List<Item> items = new ArrayList<>();
    if (io instanceof S3FileIO s3) {
      int skipped = locationOf("").length();
      s3.listPrefix(locationOf(subfolder))
          .forEach(
              object ->
                  items.add(
                      new Item(
                          object.location().substring(skipped),
                          object.size(),
                          object.createdAtMillis(),
                          true)));
      items.removeIf(item -> item.key.isEmpty() || item.key.endsWith("/"));
    } else {
      walk(subfolder, isWanted, items);
    }
    items.sort(Comparator.comparing(Item::key));
    return items;
  }

  private void walk(String subfolder, Predicate<String> isWanted, List<Item> items) {
    Path root = Path.of(location.substring(LOCAL.length()));
    Path start = root.resolve(subfolder);
    if (!Files.isDirectory(start)) {
      return;
    }
    var visitor =
        new SimpleFileVisitor<Path>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            return folder.equals(start) || isWanted.test(keyOf(folder))
                ? FileVisitResult.CONTINUE
                : FileVisitResult.SKIP_SUBTREE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            items.add(
                new Item(
                    keyOf(file),
                    attributes.size(),
                    attributes.lastModifiedTime().toMillis(),
                    attributes.isRegularFile()));
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException failure) {
            if (failure instanceof NoSuchFileException || !isWanted.test(keyOf(file))) {
              return FileVisitResult.CONTINUE;
            }
            throw new WarehouseException("list", file.toString(), failure);
          }

          private String keyOf(Path file) {
            return root.relativize(file).toString().replace(File.separatorChar, '/');
          }
        };
    try {
      Files.walkFileTree(start, visitor);
    } catch (IOException e) {
      throw new WarehouseException("list", location, e);
    }
  }

  /** Whether there is a folder at a location in the same storage, as far as one may look. */
  boolean seesFolder(String other) {
    if (!(io instanceof S3FileIO s3)) {
      return Files.isDirectory(Path.of(other.substring(LOCAL.length())));
    }
    try {
      return s3.listPrefix(other + "/").iterator().hasNext();
    } catch (S3Exception e) {
      // The keys may open only this folder.
      return false;
    }
  }

  @Override
  public void close() {
    io.close();
  }
}

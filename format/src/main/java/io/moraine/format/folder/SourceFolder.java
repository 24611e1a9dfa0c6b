package io.moraine.format.folder;

import io.moraine.format.folder.ClientStorage.Item;
import io.moraine.format.rows.DataException;
import io.moraine.format.storage.Locations;
import io.moraine.format.storage.WarehouseException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.iceberg.io.InputFile;

/** A folder on disk or in S3 that is only read. A file's key is its path from there. */
public final class SourceFolder implements AutoCloseable {
  private static final Pattern SCHEME = Pattern.compile("(?s)file:/.*|[a-zA-Z][\\w+.-]*://.*");

  private final String location;
  private final ClientStorage storage;

  private SourceFolder(String location, ClientStorage storage) {
    this.location = location;
    this.storage = storage;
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
      return onDisk(DiskStorage.pathOf(normal));
    }
    return new SourceFolder(normal.replaceFirst("/+$", ""), new BucketStorage(properties));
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
      return new SourceFolder(Locations.normalize(Locations.of(real)), new DiskStorage());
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
    return storage.io().newInputFile(checked(key));
  }

  public InputFile file(String key, long bytes) {
    return storage.io().newInputFile(checked(key), bytes);
  }

  private String checked(String key) {
    String file = Locations.normalize(locationOf(key));
    if (!Locations.isLocal(location) && (file.contains("?") || file.contains("#"))) {
      throw new DataException("its name holds ? or #, where Iceberg's S3 client cuts a name off");
    }
    return file;
  }

  /** As {@link ClientStorage#filesBelow}, in the order of their keys. */
  public List<Item> list(String subfolder, Predicate<String> isWanted) {
    return storage.filesBelow(location, subfolder, isWanted).stream()
        .sorted(Comparator.comparing(Item::key))
        .toList();
  }

  /** Whether there is a folder at a location in the same storage, as far as one may look. */
  boolean seesFolder(String other) {
    return storage.seesFolder(other);
  }

  @Override
  public void close() {
    storage.close();
  }
}

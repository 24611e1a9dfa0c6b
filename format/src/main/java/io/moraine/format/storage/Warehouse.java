package io.moraine.format.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;

/**
 * The folder in which one store allocates its tables' folders. It is named after the store and
 * marked with its id, so that several stores can share a warehouse and each knows what it owns.
 */
public final class Warehouse {
  /** No namespace's folder starts with a dot. */
  static final String OWNER_FILE = ".owner";

  private static final int MAX_OWNER_BYTES = 200;
  private static final int MAX_NAME_CHARS = 64;
  private static final Pattern UNSAFE_IN_PATHS = Pattern.compile("[^A-Za-z0-9_-]");
  private static final Pattern OWNED_FOLDER = Pattern.compile("/moraine-[0-9a-f]{8}/");
  private static final Pattern TABLE_FOLDER =
      Pattern.compile("[\\w-][\\w.-]*/[\\w-]+-[0-9a-f]{32}/(.*)");

  /** Room below a folder for {@code /metadata/} and the name of a file. */
  private static final int SPARE_BYTES = 80;

  private final ConfinedFileIO io;
  private final String ownedFolder;
  private final String realOwnedFolder;

  private Warehouse(ConfinedFileIO io, String ownedFolder) {
    this.io = io;
    this.ownedFolder = ownedFolder;
    this.realOwnedFolder = Locations.child(ConfinedFileIO.resolve(ownedFolder), "");
  }

  /** Opens the store's folder in a warehouse, and marks it if it is new. */
  public static Warehouse open(String location, UUID storeId, ConfinedFileIO io) {
    String folder =
        Locations.child(
            Locations.normalize(location), "moraine-" + storeId.toString().substring(0, 8));
    String ownerFile = Locations.child(folder, OWNER_FILE);
    try {
      if (!io.newInputFile(ownerFile).exists()) {
        write(io, ownerFile, storeId.toString());
      }
    } catch (IOException | RuntimeException e) {
      throw new WarehouseException("use the warehouse", location, e);
    }
    return new Warehouse(io, folder);
  }

  private static void write(FileIO io, String location, String line) throws IOException {
    try (OutputStream out = io.newOutputFile(location).createOrOverwrite()) {
      out.write((line + "\n").getBytes(UTF_8));
    }
  }

  /** What the folder's mark says now; empty if there is none. */
  public String owner() {
    String location = Locations.child(ownedFolder, OWNER_FILE);
    try (InputStream in = io.newInputFile(location).newStream()) {
      return new String(in.readNBytes(MAX_OWNER_BYTES), UTF_8).strip();
    } catch (NotFoundException e) {
      return "";
    } catch (IOException | RuntimeException e) {
      throw new WarehouseException("read", location, e);
    }
  }

  public void setOwner(String owner) {
    String location = Locations.child(ownedFolder, OWNER_FILE);
    try {
      write(io, location, owner);
    } catch (IOException | RuntimeException e) {
      throw new WarehouseException("write", location, e);
    }
  }

  /** A fresh view of the store's folder, which may remember where links lead. */
  public Folder folder() {
    return io.folder(ownedFolder);
  }

  /** The allocated folder in which a key of {@link #folder} lies, if there is one. */
  public static Optional<String> tableFolderOf(String key) {
    Matcher table = TABLE_FOLDER.matcher(key);
    return table.matches() ? Optional.of(key.substring(0, table.start(1))) : Optional.empty();
  }

  /** Whether a normalized location is a folder that {@link #allocate} gave, or lies inside one. */
  public boolean isInTableFolder(String location) {
    String owned = Locations.child(ownedFolder, "");
    return location.startsWith(owned)
        && tableFolderOf(Locations.child(location.substring(owned.length()), "")).isPresent();
  }

  /** Whether a location lies in what, by its name, is some store's folder. */
  public static boolean looksOwned(String location) {
    return OWNED_FOLDER.matcher(location).find();
  }

  public FileIO io() {
    return io;
  }

  /** A folder for a new table or view. Names only make it readable; the UUID makes it unique. */
  public String allocate(List<String> namespace, String name, UUID id) {

    return "%s/%s/%s-%s"
        .formatted(
            ownedFolder, folderOf(namespace), shorten(safe(name)), id.toString().replace("-", ""));
  }

  /** Refuses a folder that a client chose where the server may not write, or may later delete. */
  public void checkChosenFolder(String location) {
    Locations.checkLength(location, SPARE_BYTES);
    io.checkAllowed(location);
    String real = Locations.child(ConfinedFileIO.resolve(location), "");
    if (real.startsWith(realOwnedFolder)) {
      Matcher table = TABLE_FOLDER.matcher(real.substring(realOwnedFolder.length()));
      if (!table.matches()) {
        throw new LocationRefusedException(
            location, "only the catalog allocates folders in " + ownedFolder);
      }
      if (table.group(1).isEmpty() || table.group(1).equals("metadata/")) {
        // A file in the way of the catalog's own folders is a fault of the storage.
        return;
      }
    }
    if (Locations.isLocal(location) && isBelowFile(Locations.toPath(location))) {
      throw new LocationRefusedException(location, "a file is in the way");
    }
  }

  private static boolean isBelowFile(Path folder) {
    return Stream.iterate(folder, Objects::nonNull, Path::getParent)
        .filter(Files::exists)
        .limit(1)
        .noneMatch(Files::isDirectory);
  }

  /**
   * A client chooses the id of a table that it creates. Were two namespaces to have one folder, a
   * writer of one could take the folder of a table in the other.
   */
  private static String folderOf(List<String> namespace) {
    String readable =
        shorten(namespace.stream().map(Warehouse::safe).collect(Collectors.joining(".")));
    if (List.of(readable.split("\\.", -1)).equals(namespace)) {
      return readable;
    }
    // No name that is kept as it is has two dots in a row.
    return readable
        + ".."
        + UUID.nameUUIDFromBytes(String.join("\0", namespace).getBytes(UTF_8))
            .toString()
            .replace("-", "")
            .substring(16);
  }

  private static String safe(String name) {
    return UNSAFE_IN_PATHS.matcher(name).replaceAll("_");
  }

  private static String shorten(String name) {
    return name.substring(0, Math.min(name.length(), MAX_NAME_CHARS));
  }
}

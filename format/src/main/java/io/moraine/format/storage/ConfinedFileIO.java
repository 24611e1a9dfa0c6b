package io.moraine.format.storage;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.jspecify.annotations.Nullable;

/** Local disk and S3, reachable only inside some roots, whatever path or link a client names. */
public final class ConfinedFileIO extends ForwardingFileIO {
  private static final long serialVersionUID = 1;

  private final List<String> roots;
  private final LocalFileIO local = new LocalFileIO();
  private final @Nullable S3FileIO s3;
  private final transient @Nullable SmallObjects smallObjects;

  public ConfinedFileIO(List<String> roots, Map<String, String> properties) {
    this.roots = roots.stream().map(Locations::normalize).toList();
    this.s3 = roots.stream().allMatch(Locations::isLocal) ? null : S3Clients.open(properties);
    this.smallObjects =
        s3 == null
            ? null
            : SmallObjects.of(s3::client, S3Clients.withDefaults(properties)).orElse(null);
  }

  /** Throws {@link LocationRefusedException} unless the location is inside a root. */
  public void checkAllowed(String location) {
    Locations.checkLength(location, 0);
    boolean allowed;
    if (Locations.isLocal(location)) {
      Path real = realPath(location);
      allowed =
          roots.stream()
              .filter(Locations::isLocal)
              .anyMatch(root -> real.startsWith(realPath(root)));
    } else {
      allowed = roots.stream().anyMatch(root -> Locations.isWithin(location, root));
    }
    if (!allowed) {
      throw new LocationRefusedException(
          location, "it is outside the warehouse and the --allow-location roots");
    }
  }

  @Override
  public OutputFile newOutputFile(String location) {
    FileIO io = ioFor(location);
    return smallObjects != null && isSmall(location)
        ? new SmallOutputFile(location, () -> io.newOutputFile(location), smallObjects)
        : io.newOutputFile(location);
  }

  @Override
  public InputFile newInputFile(String location) {
    FileIO io = ioFor(location);
    return quickened(location, () -> io.newInputFile(location));
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    FileIO io = ioFor(location);
    Supplier<InputFile> file = () -> io.newInputFile(location, length);
    return length <= SmallObjects.MAX_BYTES ? quickened(location, file) : file.get();
  }

  /** The SDK's file is made only if it is needed, as its first one takes a second. */
  private InputFile quickened(String location, Supplier<InputFile> file) {
    return smallObjects != null && isSmall(location)
        ? new SmallInputFile(location, file, smallObjects)
        : file.get();
  }

  /** Metadata files, manifest lists, manifests and the warehouse's mark, when they are on S3. */
  private static boolean isSmall(String location) {
    return location.startsWith("s3://")
        && (location.endsWith(".metadata.json")
            || location.endsWith(".avro")
            || location.endsWith(Warehouse.OWNER_FILE));
  }

  Folder folder(String location) {
    checkAllowed(location);
    return Locations.isLocal(location)
        ? new LocalFolder(realPath(location))
        : new S3Folder(requireNonNull(s3).client(), Locations.normalize(location));
  }

  /** One spelling for each place, however links and doubled slashes lead to it. */
  static String resolve(String location) {
    return Locations.isLocal(location)
        ? Locations.of(realPath(location))
        : Locations.normalize(location);
  }

  /** The path with every link followed, as far as it exists. */
  private static Path realPath(String location) {
    Path path = Locations.toPath(location);
    Path existing = path;
    while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS)) {
      existing = requireNonNull(existing.getParent());
    }
    try {
      return existing.toRealPath().resolve(existing.relativize(path));
    } catch (IOException e) {
      throw new LocationRefusedException(
          location, "it leads through a link that cannot be followed");
    }
  }

  @Override
  public void close() {
    if (s3 != null) {
      s3.close();
    }
  }

  @Override
  protected FileIO ioFor(String location) {
    checkAllowed(location);
    return Locations.isLocal(location) ? local : requireNonNull(s3);
  }
}

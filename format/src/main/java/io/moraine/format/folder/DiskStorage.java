package io.moraine.format.folder;

import io.moraine.format.storage.LocalFileIO;
import io.moraine.format.storage.Locations;
import io.moraine.format.storage.WarehouseException;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.io.FileIO;

/** Folders on local disk. */
final class DiskStorage implements ClientStorage {
  private final FileIO io = new LocalFileIO();

  static String pathOf(String location) {
    return location.substring("file://".length());
  }

  @Override
  public FileIO io() {
    return io;
  }

  @Override
  public Children childrenOf(String location) {
    var children = new Children(new ArrayList<>(), new ArrayList<>());
    try (Stream<Path> paths = Files.list(Path.of(pathOf(Locations.normalize(location))))) {
      for (Path path : paths.sorted().toList()) {
        List<String> names = Files.isDirectory(path) ? children.folders() : children.files();
        names.add(path.getFileName().toString());
      }
    } catch (NoSuchFileException | NotDirectoryException e) {
      // It has no children.
    } catch (IOException | UncheckedIOException e) {
      throw new WarehouseException("list", location, e);
    }
    return children;
  }

  @Override
  public List<Item> filesBelow(String root, String subfolder, Predicate<String> isWanted) {
    Path base = Path.of(pathOf(root));
    Path start = base.resolve(subfolder);
    if (!Files.isDirectory(start)) {
      return List.of();
    }
    List<Item> items = new ArrayList<>();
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
            return base.relativize(file).toString().replace(File.separatorChar, '/');
          }
        };
    try {
      Files.walkFileTree(start, visitor);
    } catch (IOException e) {
      throw new WarehouseException("list", root, e);
    }
    return items;
  }

  @Override
  public boolean seesFolder(String location) {
    return Files.isDirectory(Path.of(pathOf(location)));
  }
}

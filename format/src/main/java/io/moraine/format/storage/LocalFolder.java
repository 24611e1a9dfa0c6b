package io.moraine.format.storage;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A folder on disk. */
final class LocalFolder implements Folder {
  private static final int REMEMBERED_FOLDERS = 10_000;

  private static final Pattern LOCAL =
      Pattern.compile("(?is)(?:file:(?://(?:localhost)?|(?!//)))?(/.*)");

  private final Path root;
  private final LoadingCache<Path, Path> realFolders =
      Caffeine.newBuilder()
          .maximumSize(REMEMBERED_FOLDERS)
          .executor(Runnable::run)
          .build(LocalFolder::real);

  /** The root's path has no link in it. */
  LocalFolder(Path root) {
    this.root = root;
  }

  @Override
  public String locationOf(String key) {
    return Locations.of(root.resolve(key));
  }

  @Override
  public Optional<String> keyOf(String location) {
    Matcher local = LOCAL.matcher(location);
    if (!local.matches()) {
      return Optional.empty();
    }
    try {
      Path given = Path.of(local.group(1));
      Path parent = given.getParent();
      Path file = parent == null ? given : realFolders.get(parent).resolve(given.getFileName());
      // Links inside the root are found by the listing.
      return keyOf(!file.startsWith(root) && Files.isSymbolicLink(file) ? real(file) : file);
    } catch (InvalidPathException e) {
      throw new LocationRefusedException(location, e.getReason());
    }
  }

  private Optional<String> keyOf(Path real) {
    return real.startsWith(root) ? Optional.of(root.relativize(real).toString()) : Optional.empty();
  }

  /** The path with every link followed, as far as it exists and may be entered. */
  private static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (NoSuchFileException | AccessDeniedException e) {
      return real(requireNonNull(path.getParent())).resolve(path.getFileName()).normalize();
    } catch (IOException e) {
      throw new WarehouseException("follow", path.toString(), e);
    }
  }

  @Override
  public String canonical(String key) {
    return key;
  }

  @Override
  public void list(Consumer<Item> onFile, Consumer<String> onLinked) {
    walk(
        root,
        new Walker() {
          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            String key = root.relativize(file).toString();
            if (attributes.isRegularFile()) {
              onFile.accept(item(key, attributes));
            } else if (attributes.isSymbolicLink() && Files.isRegularFile(file)) {
              onLinked.accept(key);
              keyOf(real(file)).ifPresent(onLinked);
            }
            return FileVisitResult.CONTINUE;
          }
        });
  }

  @Override
  public Optional<Item> find(String key) {
    try {
      return Optional.of(
          item(key, Files.readAttributes(root.resolve(key), BasicFileAttributes.class)));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw new WarehouseException("look at", locationOf(key), e);
    }
  }

  @Override
  public void delete(List<String> keys) {
    for (String key : keys) {
      try {
        Files.deleteIfExists(root.resolve(key));
      } catch (IOException e) {
        throw new WarehouseException("delete", locationOf(key), e);
      }
    }
  }

  @Override
  public void removeIfEmpty(String key) {
    walk(
        root.resolve(key),
        new Walker() {
          @Override
          public FileVisitResult postVisitDirectory(Path folder, @Nullable IOException failure)
              throws IOException {
            try {
              Files.deleteIfExists(folder);
            } catch (DirectoryNotEmptyException e) {
              // It stays, with what is in it.
            }
            return FileVisitResult.CONTINUE;
          }
        });
  }

  private static Item item(String key, BasicFileAttributes attributes) {
    return new Item(key, attributes.size(), attributes.lastModifiedTime().toMillis());
  }

  private static void walk(Path folder, Walker walker) {
    try {
      Files.walkFileTree(folder, walker);
    } catch (IOException e) {
      throw new WarehouseException("list", Locations.of(folder), e);
    }
  }

  /** Writers remove files of their own at any time. */
  private static class Walker extends SimpleFileVisitor<Path> {
    @Override
    public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
      if (failure instanceof NoSuchFileException) {
        return FileVisitResult.CONTINUE;
      }
      throw failure;
    }
  }
}

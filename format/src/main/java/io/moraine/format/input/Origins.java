package io.moraine.format.input;

import static java.util.Objects.requireNonNullElse;

import io.moraine.format.folder.ForeignTables;
import io.moraine.format.rows.DataException;
import io.moraine.format.spill.ScratchFolder;
import io.moraine.format.text.Phrases;
import io.moraine.format.value.HivePartition;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Finds the files that a list of arguments stands for. */
public final class Origins {
  /** Stands for standard input. */
  public static final String STANDARD_INPUT = "-";

  private final InputStream standardInput;
  private final ScratchFolder scratch;
  private final Consumer<String> notes;
  private final List<Origin> found = new ArrayList<>();
  private final Map<Object, String> seen = new HashMap<>();

  private Origins(InputStream standardInput, ScratchFolder scratch, Consumer<String> notes) {
    this.standardInput = standardInput;
    this.scratch = scratch;
    this.notes = notes;
  }

  /** A stream is copied to the scratch folder, since a type can depend on its last row. */
  public static List<Origin> of(
      List<String> arguments,
      InputStream standardInput,
      ScratchFolder scratch,
      Consumer<String> notes) {
    Origins origins = new Origins(standardInput, scratch, notes);
    for (String argument : arguments) {
      try {
        origins.add(argument);
      } catch (IOException e) {
        throw Origin.unreadable(argument, e);
      } catch (InvalidPathException e) {
        throw new DataException("%s is not a path: %s".formatted(argument, e.getReason()));
      }
    }
    return origins.found;
  }

  private void add(String argument) throws IOException {
    if (argument.equals(STANDARD_INPUT)) {
      once(STANDARD_INPUT, "standard input");
      addCopy("standard input", standardInput);
      return;
    } else if (argument.isEmpty() || argument.matches("(?s)\\w+://.*")) {
      throw new DataException(
          "'%s' is not a local file".formatted(argument),
          "Pipe a remote file in, and name it with -.");
    }
    Path path = Path.of(argument);
    BasicFileAttributes kind = Files.readAttributes(path, BasicFileAttributes.class);
    if (kind.isDirectory()) {
      addFolder(path);
    } else if (kind.isRegularFile()) {
      addFile(path, Map.of());
    } else {
      try (InputStream pipe = new FileInputStream(path.toFile())) {
        addCopy(argument, pipe);
      }
    }
  }

  private void addFolder(Path folder) throws IOException {
    ForeignTables.refuseEnclosing(folder.toRealPath().toString(), Origins::seesLog);
    List<Path> data = new ArrayList<>();
    List<Path> others = new ArrayList<>();
    Files.walkFileTree(
        folder,
        Set.of(FileVisitOption.FOLLOW_LINKS),
        Integer.MAX_VALUE,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path inner, BasicFileAttributes kind) {
            ForeignTables.refuseLog(folder.toString(), String.valueOf(inner.getFileName()));
            return inner.equals(folder) || !isHidden(inner)
                ? FileVisitResult.CONTINUE
                : FileVisitResult.SKIP_SUBTREE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes kind) {
            ForeignTables.refuseLog(folder.toString(), String.valueOf(file.getFileName()));
            ForeignTables.refuseIcebergMetadata(folder.toString(), file.toString());
            if (!isHidden(file)) {
              (isData(file) && !kind.isOther() ? data : others).add(file);
            }
            return FileVisitResult.CONTINUE;
          }
        });
    if (data.isEmpty()) {
      throw new DataException(
          folder + " holds no CSV, TSV, JSON or Parquet file",
          others.isEmpty()
              ? null
              : "Name the files themselves to load them whatever their extension.");
    }
    Collections.sort(data);
    for (Path file : data) {
      addFile(file, valuesOf(folder, file));
    }
    if (!others.isEmpty()) {
      notes.accept(
          "Left out %s of other kinds, such as %s"
              .formatted(Phrases.count(others.size(), "file"), Collections.min(others)));
    }
  }

  /** Folders named data and metadata are common outside tables too. */
  private static boolean seesLog(String path) {
    String[] names = new File(path).list();
    return names != null
        && (!path.endsWith("/metadata")
            || Stream.of(names)
                .anyMatch(name -> ForeignTables.isIcebergMetadata(path + "/" + name)));
  }

  private static boolean isHidden(Path path) {
    return HivePartition.isHidden(String.valueOf(path.getFileName()));
  }

  private static boolean isData(Path file) {
    String name = String.valueOf(file.getFileName());
    // Packed otherwise than by gzip, it is still data, and must be refused rather than left out.
    String unpacked = name.replaceFirst("(?i)\\.(zst|bz2|xz|zip|lz4|snappy)$", "");
    return InputFormat.named(unpacked).isPresent() || name.matches("part-[\\w-]+(\\.gz)?");
  }

  private static Map<String, String> valuesOf(Path folder, Path file) {
    Path relative = folder.relativize(file);
    Map<String, String> values = new LinkedHashMap<>();
    for (int level = 0; level < relative.getNameCount() - 1; level++) {
      HivePartition found = HivePartition.parse(relative.getName(level).toString()).orElse(null);
      if (found != null
          && values.put(found.column(), requireNonNullElse(found.value(), "")) != null) {
        throw new DataException("The path %s names one partition column twice".formatted(file));
      }
    }
    return values;
  }

  private void addFile(Path file, Map<String, String> folderValues) throws IOException {
    once(file.toRealPath(), file.toString());
    found.add(new Origin(file.toString(), file, Files.size(file), folderValues));
  }

  private void addCopy(String name, InputStream stream) throws IOException {
    Path copy = scratch.newPath(".input");
    found.add(new Origin(name, copy, Files.copy(stream, copy), Map.of()));
  }

  private void once(Object identity, String name) {
    String earlier = seen.put(identity, name);
    if (earlier != null) {
      throw new DataException(
          earlier.equals(name)
              ? name + " is named twice, which would load its rows twice"
              : "%s and %s are one file, whose rows would be loaded twice"
                  .formatted(earlier, name));
    }
  }
}

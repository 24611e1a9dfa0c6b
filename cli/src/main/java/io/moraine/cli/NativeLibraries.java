package io.moraine.cli;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Run by the launcher after a build. DuckDB unpacks its library of 60 MB at every start, unless its
 * jar has none: then it looks on {@code java.library.path}. So this moves the library there.
 */
public final class NativeLibraries {
  private NativeLibraries() {}

  /** The arguments are the folder of jars, the folder for libraries, and a folder to work in. */
  public static void main(String[] arguments) throws IOException {
    try (DirectoryStream<Path> jars =
        Files.newDirectoryStream(Path.of(arguments[0]), "duckdb_jdbc-*.jar")) {
      for (Path jar : jars) {
        unpack(jar, Path.of(arguments[1]), Path.of(arguments[2]));
      }
    }
  }

  /** The jar is replaced last and in one step, so DuckDB starts wherever this is cut short. */
  private static void unpack(Path jar, Path libraries, Path work) throws IOException {
    Path copy = Files.copy(jar, work.resolve("duckdb.jar"));
    try (FileSystem zip = FileSystems.newFileSystem(copy)) {
      Path own = zip.getPath("libduckdb_java.so_" + platform());
      if (!Files.exists(own)) {
        return;
      }
      Files.createDirectories(libraries);
      Files.copy(
          own,
          libraries.resolve(System.mapLibraryName("duckdb_java")),
          StandardCopyOption.REPLACE_EXISTING);
      try (Stream<Path> entries = Files.list(zip.getPath("/"))) {
        for (Path entry : entries.toList()) {
          if (entry.toString().startsWith("/libduckdb_java.")) {
            Files.delete(entry);
          }
        }
      }
    }
    Files.move(copy, jar, StandardCopyOption.ATOMIC_MOVE);
  }

  private static String platform() {
    String system = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    String processor = System.getProperty("os.arch").replace("aarch64", "arm64");
    return system.startsWith("mac") ? "osx_universal" : system + "_" + processor;
  }
}

package io.moraine.cli;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Run by the launcher after a build. It unpacks, once, the native libraries that DuckDB and the
 * codecs would otherwise copy to a temporary file at every start.
 */
public final class NativeLibraries {
  private static final boolean IS_MAC = System.getProperty("os.name").startsWith("Mac");
  private static final String SYSTEM = System.getProperty("os.name").toLowerCase(Locale.ROOT);
  private static final String PROCESSOR = System.getProperty("os.arch");

  private final Path jars;
  private final Path libraries;
  private final Path work;

  private NativeLibraries(Path jars, Path libraries, Path work) {
    this.jars = jars;
    this.libraries = libraries;
    this.work = work;
  }

  /** The arguments are the folder of jars, the folder for libraries, and a folder to work in. */
  public static void main(String[] arguments) throws IOException {
    var unpacker =
        new NativeLibraries(Path.of(arguments[0]), Path.of(arguments[1]), Path.of(arguments[2]));
    Files.createDirectories(unpacker.libraries);
    unpacker.duckDb();
    unpacker.unpack(
        unpacker.jar("zstd-jni"), (IS_MAC ? "darwin" : SYSTEM) + "/" + PROCESSOR, "lib*", "zstd");
    unpacker.unpack(
        unpacker.jar("snappy-java"),
        "org/xerial/snappy/native/%s/%s"
            .formatted(
                IS_MAC ? "Mac" : System.getProperty("os.name"),
                PROCESSOR.replace("amd64", "x86_64")),
        "lib*",
        System.mapLibraryName("snappyjava"));
  }

  /** DuckDB looks on {@code java.library.path} only when its jar holds no library. */
  private void duckDb() throws IOException {
    Path jar = jar("duckdb_jdbc");
    String platform =
        IS_MAC ? "osx_universal" : SYSTEM + "_" + PROCESSOR.replace("aarch64", "arm64");
    if (!unpack(jar, "/", "libduckdb_java.so_" + platform, System.mapLibraryName("duckdb_java"))) {
      return;
    }
    Path copy = Files.copy(jar, work.resolve("duckdb.jar"));
    try (FileSystem zip = FileSystems.newFileSystem(copy)) {
      for (Path library : list(zip.getPath("/"), "libduckdb_java.*")) {
        Files.delete(library);
      }
    }
    Files.move(copy, jar, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Returns whether the jar has such a library. It appears whole or not at all. */
  private boolean unpack(Path jar, String folder, String glob, String name) throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(jar)) {
      List<Path> found = list(zip.getPath(folder), glob);
      if (found.size() != 1) {
        return false;
      }
      Path copy = Files.copy(found.get(0), work.resolve(name));
      Files.move(copy, libraries.resolve(name), StandardCopyOption.ATOMIC_MOVE);
      return true;
    }
  }

  private Path jar(String artifact) throws IOException {
    return list(jars, artifact + "-*.jar").get(0);
  }

  private static List<Path> list(Path folder, String glob) throws IOException {
    List<Path> paths = new ArrayList<>();
    if (Files.isDirectory(folder)) {
      try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, glob)) {
        entries.forEach(paths::add);
      }
    }
    return paths;
  }
}

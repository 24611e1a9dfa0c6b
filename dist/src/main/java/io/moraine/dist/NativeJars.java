package io.moraine.dist;

import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;

/** RocksDB's and DuckDB's jars, which hold a library of megabytes for each platform. */
final class NativeJars {
  private static final Pattern JAR = Pattern.compile("rocksdbjni-|duckdb_jdbc-");

  /** All but Linux and macOS on x86-64 and ARM64. */
  private static final Pattern UNSUPPORTED =
      Pattern.compile("^lib(rocksdbjni|duckdb_java).*([-_]win|linux32|ppc64|s390|riscv)");

  private NativeJars() {}

  static boolean hasLargeLibraries(Path file) {
    return JAR.matcher(file.getFileName().toString()).find();
  }

  /** Entries are copied as they are, not compressed again. */
  static void copyForSupportedPlatforms(Path jar, Path copy) throws IOException {
    try (ZipFile in = ZipFile.builder().setPath(jar).get();
        ZipArchiveOutputStream out = new ZipArchiveOutputStream(copy)) {
      in.copyRawEntries(out, entry -> !UNSUPPORTED.matcher(entry.getName()).find());
    }
  }
}

package io.moraine.dist;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;

/** A {@code .tar.gz} of one folder. A file that it holds already is stored as a hard link. */
final class Tarball implements Closeable {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int CHECKSUM_CHARS = 16;
  private static final int READABLE = 0644;
  private static final int RUNNABLE = 0755;

  private final TarArchiveOutputStream tar;
  private final String folder;
  private final Set<String> folders = new HashSet<>();
  private final Map<String, String> namesByHash = new HashMap<>();
  private final MessageDigest contents = sha256();

  Tarball(Path file, String folder) throws IOException {
    this.folder = folder;
    tar =
        new TarArchiveOutputStream(
            new BufferedOutputStream(
                new Stored(new BufferedOutputStream(Files.newOutputStream(file), BUFFER_BYTES)),
                BUFFER_BYTES),
            UTF_8.name());
    tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
  }

  void add(String name, Path file) throws IOException {
    put(folder + "/" + name, file, READABLE);
  }

  void addProgram(String name, Path file) throws IOException {
    put(folder + "/" + name, file, RUNNABLE);
  }

  /** Of all names and contents. Nothing that is added later counts. */
  String checksum() {
    return HexFormat.of().formatHex(contents.digest()).substring(0, CHECKSUM_CHARS);
  }

  private void put(String name, Path file, int mode) throws IOException {
    for (int slash = name.indexOf('/'); slash >= 0; slash = name.indexOf('/', slash + 1)) {
      if (folders.add(name.substring(0, slash))) {
        begin(new TarArchiveEntry(name.substring(0, slash + 1)), RUNNABLE);
        tar.closeArchiveEntry();
      }
    }
    String hash = hashOf(file);
    contents.update((name + hash).getBytes(UTF_8));
    String twin = namesByHash.putIfAbsent(hash + mode, name);
    TarArchiveEntry entry =
        new TarArchiveEntry(name, twin == null ? TarConstants.LF_NORMAL : TarConstants.LF_LINK);
    if (twin == null) {
      entry.setSize(Files.size(file));
      begin(entry, mode);
      Files.copy(file, tar);
    } else {
      entry.setLinkName(twin);
      begin(entry, mode);
    }
    tar.closeArchiveEntry();
  }

  private void begin(TarArchiveEntry entry, int mode) throws IOException {
    entry.setMode(mode);
    entry.setModTime(Instant.now().truncatedTo(ChronoUnit.SECONDS).toEpochMilli());
    tar.putArchiveEntry(entry);
  }

  private static String hashOf(Path file) throws IOException {
    try (var in = new DigestInputStream(Files.newInputStream(file), sha256())) {
      in.transferTo(OutputStream.nullOutputStream());
      return HexFormat.of().formatHex(in.getMessageDigest().digest());
    }
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() throws IOException {
    tar.close();
  }

  /** Nearly all of the archive is jars, which are compressed already. */
  private static final class Stored extends GZIPOutputStream {
    Stored(OutputStream out) throws IOException {
      super(out, BUFFER_BYTES);
      def.setLevel(Deflater.NO_COMPRESSION);
    }
  }
}

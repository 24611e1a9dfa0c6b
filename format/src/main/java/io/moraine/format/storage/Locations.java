package io.moraine.format.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Locations are plain strings. They are never percent-encoded or decoded, since PyIceberg writes
 * {@code %} into folder names.
 */
public final class Locations {
  private static final String FILE = "file://";
  private static final String S3 = "s3://";
  private static final Pattern FILE_SCHEME = Pattern.compile("^(file:(//)?)?/+");
  private static final Pattern BUCKET = Pattern.compile("^s3://[^/]*/?");
  private static final Pattern S3_SCHEME = Pattern.compile("^s3[an]?://(?=[^/])");

  /** What file systems and S3 take. */
  private static final int MAX_PATH_BYTES = 4095;

  private static final int MAX_FILE_NAME_BYTES = 255;
  private static final int MAX_KEY_BYTES = 1024;

  private Locations() {}

  /** One spelling for each place: {@code file:///path} or {@code s3://bucket/key}. */
  public static String normalize(String location) {
    if (location.startsWith(".") || location.contains("/.")) {
      for (String segment : location.split("/", -1)) {
        if (segment.equals("..") || segment.equals(".")) {
          throw new LocationRefusedException(
              location, "it holds the segment '%s'".formatted(segment));
        }
      }
    }
    for (int at = 0; at < location.length(); at++) {
      if (Character.isISOControl(location.charAt(at))) {
        throw new LocationRefusedException(location, "it holds a control character");
      }
    }
    Matcher s3 = S3_SCHEME.matcher(location);
    if (s3.find()) {
      return S3 + location.substring(s3.end());
    }
    Matcher file = FILE_SCHEME.matcher(location);
    boolean namesHost = location.startsWith(FILE) && !location.startsWith(FILE + "/");
    if (file.find() && !namesHost) {
      return FILE + "/" + location.substring(file.end());
    }
    throw new LocationRefusedException(
        location, "it is neither an absolute path, file:///path nor s3://bucket/key");
  }

  public static String of(Path path) {
    return FILE + path.toAbsolutePath().normalize();
  }

  public static boolean isLocal(String location) {
    return normalize(location).startsWith(FILE);
  }

  public static boolean isLocalFile(String location) {
    return isLocal(location) && Files.isRegularFile(toPath(location));
  }

  /** Whether a location is a folder or inside it, going by their text alone. */
  public static boolean isWithin(String location, String folder) {
    return (normalize(location) + "/").startsWith(child(normalize(folder), ""));
  }

  public static String child(String folder, String name) {
    return folder.endsWith("/") ? folder + name : folder + "/" + name;
  }

  /** Refuses a location that is too long for its storage, leaving room for what goes below it. */
  static void checkLength(String location, int spareBytes) {
    String normal = normalize(location);
    boolean isLocal = normal.startsWith(FILE);
    String path =
        isLocal ? normal.substring(FILE.length()) : BUCKET.matcher(normal).replaceFirst("");
    if (bytes(path) + spareBytes > (isLocal ? MAX_PATH_BYTES : MAX_KEY_BYTES)
        || (isLocal
            && Stream.of(path.split("/", -1))
                .anyMatch(name -> bytes(name) > MAX_FILE_NAME_BYTES))) {
      throw new LocationRefusedException(location, "it, or a name in it, is too long");
    }
  }

  private static int bytes(String text) {
    return text.getBytes(UTF_8).length;
  }

  static Path toPath(String location) {
    try {
      return Path.of(normalize(location).substring(FILE.length()));
    } catch (InvalidPathException e) {
      throw new LocationRefusedException(location, e.getReason());
    }
  }
}

package io.moraine.format.storage;

import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Locations are plain strings. They are never percent-encoded or decoded, since PyIceberg writes
 * {@code %} into folder names.
 */
public final class Locations {
  private static final String FILE = "file://";
  private static final String S3 = "s3://";
  private static final Pattern FILE_SCHEME = Pattern.compile("^(file:(//)?)?/+");
  private static final Pattern S3_SCHEME = Pattern.compile("^s3[an]?://(?=[^/])");

  private Locations() {}

  /** One spelling for each place: {@code file:///path} or {@code s3://bucket/key}. */
  public static String normalize(String location) {
    for (String segment : location.split("/", -1)) {
      if (segment.equals("..") || segment.equals(".")) {
        throw new LocationRefusedException(
            location, "it holds the segment '%s'".formatted(segment));
      }
    }
    if (location.chars().anyMatch(Character::isISOControl)) {
      throw new LocationRefusedException(location, "it holds a control character");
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

  static Path toPath(String location) {
    try {
      return Path.of(normalize(location).substring(FILE.length()));
    } catch (InvalidPathException e) {
      throw new LocationRefusedException(location, e.getReason());
    }
  }
}

package io.moraine.format.compact;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a compacted file's name says of it. Iceberg's metadata has no place for a z-order, nor for
 * which files were sorted together. A stamp only ever saves work, so any file may lack one.
 *
 * @param run the same for all files of one compaction
 * @param order from {@link Arrangement#tag}
 */
record Stamp(String run, long targetBytes, String order) {
  private static final Pattern NAME =
      Pattern.compile("\\d+-([0-9a-f-]{36})-c1-(\\d{1,18})-([0-9a-z]+)\\.parquet");

  static String suffix(long targetBytes, String order) {
    return "-c1-" + targetBytes + "-" + order;
  }

  static Optional<Stamp> of(String location) {
    Matcher parts = NAME.matcher(location.substring(location.lastIndexOf('/') + 1));
    return parts.matches()
        ? Optional.of(new Stamp(parts.group(1), Long.parseLong(parts.group(2)), parts.group(3)))
        : Optional.empty();
  }
}

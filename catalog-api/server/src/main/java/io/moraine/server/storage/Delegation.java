package io.moraine.server.storage;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A way to let an engine reach a table's files without keys of its own. */
public enum Delegation {
  VENDED_CREDENTIALS,
  REMOTE_SIGNING;

  /** Those in a list with commas, in its order. Unknown names are left out. */
  public static List<Delegation> listedIn(String names) {
    return Stream.of(names.split(",", -1))
        .flatMap(
            name ->
                Stream.of(values()).filter(mode -> mode.toString().equalsIgnoreCase(name.strip())))
        .toList();
  }

  /** As Iceberg's header has it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}

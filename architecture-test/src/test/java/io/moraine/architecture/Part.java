package io.moraine.architecture;

import java.util.List;
import java.util.Locale;

/** A Maven module, the package that it owns, and the modules that it may use. */
enum Part {
  VERSIONSTORE("versionstore"),
  FORMAT("format"),
  CLIENT("catalog-api/client"),
  CORE("catalog-api/core", VERSIONSTORE, FORMAT),
  SERVER("catalog-api/server", CORE, CLIENT),
  CLI("cli", CLIENT, FORMAT),
  TESTKIT("testkit", CLIENT),
  BENCH("catalog-api/bench", CLIENT, CORE, FORMAT, VERSIONSTORE, TESTKIT),
  EXAMPLES("wap-examples", CLIENT),
  NESSIE("wap-examples/nessie"),
  FLINK("wap-examples/flink", CLIENT);

  private final String folder;

  @SuppressWarnings(
      "ImmutableEnumChecker") // List.of is immutable, though its type does not say so.
  private final List<Part> uses;

  Part(String folder, Part... uses) {
    this.folder = folder;
    this.uses = List.of(uses);
  }

  String folder() {
    return folder;
  }

  /** Its package and all below, in ArchUnit's notation. */
  String packages() {
    return "io.moraine." + name().toLowerCase(Locale.ROOT) + "..";
  }

  /** Whether this is the other module, or stands on it directly or through a third. */
  boolean mayUse(Part other) {
    return this == other || uses.stream().anyMatch(part -> part.mayUse(other));
  }
}

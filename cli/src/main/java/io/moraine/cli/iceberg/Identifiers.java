package io.moraine.cli.iceberg;

import io.moraine.cli.command.Failure;
import io.moraine.client.api.DottedName;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/** Names as users type them, and as Iceberg knows them. */
public final class Identifiers {
  private Identifiers() {}

  public static Namespace namespace(String text) {
    return Namespace.of(parts(text).toArray(new String[0]));
  }

  public static TableIdentifier table(String text) {
    List<String> parts = parts(text);
    if (parts.size() < 2) {
      throw Failure.usage(
          "The table " + text + " needs a namespace", "Give both, as in sales." + text);
    }
    return TableIdentifier.of(parts.toArray(new String[0]));
  }

  public static String text(TableIdentifier table) {
    return DottedName.join(path(table));
  }

  /** The namespace's levels, and then the table's own name. */
  public static List<String> path(TableIdentifier table) {
    return Stream.concat(Stream.of(table.namespace().levels()), Stream.of(table.name())).toList();
  }

  private static List<String> parts(String text) {
    return DottedName.split(text)
        .filter(parts -> text.codePoints().noneMatch(Character::isISOControl))
        .orElseThrow(
            () ->
                Failure.usage(
                    "'" + text + "' is not a valid name",
                    "Join the parts with dots, and put a part that holds a dot in backticks:"
                        + " sales.`v1.2`"));
  }
}

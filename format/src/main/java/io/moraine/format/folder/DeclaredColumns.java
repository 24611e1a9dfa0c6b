package io.moraine.format.folder;

import io.moraine.format.folder.Column.Kind;
import io.moraine.format.folder.Column.Presence;
import io.moraine.format.rows.DataException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Does to the table's columns what the source has done to its own since the last import. What was
 * changed in the table meanwhile stays.
 */
final class DeclaredColumns {
  private final Map<String, Ledger.Declared> before;

  /**
   * @param before as {@link #record} gave it for the last import; empty for the first
   */
  DeclaredColumns(Map<String, Ledger.Declared> before) {
    this.before = before;
  }

  /** The source's columns by the path of their stored names. */
  static Map<String, Ledger.Declared> record(Column declared) {
    Map<String, Ledger.Declared> columns = new TreeMap<>();
    record(declared, "", columns);
    return columns;
  }

  private static void record(Column parent, String path, Map<String, Ledger.Declared> columns) {
    for (Column child : parent.children()) {
      String inner = Column.path(path, child.storedName());
      columns.put(inner, new Ledger.Declared(child.name(), child.presence()));
      record(child, inner, columns);
    }
  }

  Column apply(Column table, Column declared) {
    return table.withChildren(children(table, declared, ""));
  }

  private List<Column> children(Column table, Column declared, String path) {
    List<Column> columns = new ArrayList<>(table.children());
    List<Column> added = new ArrayList<>();
    Set<Integer> kept = new HashSet<>();
    for (Column wanted : declared.children()) {
      if (wanted.id() == null && wasStoredOtherwise(table, wanted, path)) {
        throw refusal(
            "The source has removed its column mapping, and stores %s under another name"
                .formatted(wanted.name()));
      }
      int at = Column.indexOf(columns, wanted.storedName());
      if (at < 0) {
        // The rows that the table has already lack it.
        added.add(before.isEmpty() ? wanted : wanted.withPresence(Presence.OPTIONAL));
      } else if (!kept.add(at)) {
        throw refusal(
            "Two of the source's columns have names of the table's " + columns.get(at).name());
      } else {
        columns.set(at, changed(columns.get(at), wanted, Column.path(path, wanted.storedName())));
      }
    }
    if (path.isEmpty() && !before.isEmpty() && kept.isEmpty()) {
      throw refusal("The source has replaced all of its columns");
    }
    for (int at = 0; at < columns.size(); at++) {
      Column column = columns.get(at);
      if (!kept.contains(at)
          && column.storedNames().stream()
              .anyMatch(name -> before.containsKey(Column.path(path, name)))) {
        columns.set(at, column.dropped());
      }
    }
    columns.addAll(added);
    return columns;
  }

  /** To follow would drop the column and add it anew, without the table's own values. */
  private boolean wasStoredOtherwise(Column table, Column wanted, String path) {
    return table.children().stream()
        .flatMap(column -> column.storedNames().stream())
        .filter(stored -> !stored.equalsIgnoreCase(wanted.storedName()))
        .map(stored -> before.get(Column.path(path, stored)))
        .anyMatch(was -> was != null && was.name().equals(wanted.name()));
  }

  private Column changed(Column known, Column wanted, String path) {
    Ledger.Declared was = before.get(path);
    if (known.isDropped()) {
      if (was == null) {
        throw refusal("The source has brought back its dropped column " + wanted.name());
      }
      return known;
    }
    Column column = known;
    if (was != null && !was.name().equals(wanted.name())) {
      column = column.withName(wanted.name());
    }
    if (was != null && was.presence() == Presence.REQUIRED && !wanted.isRequired()) {
      column = column.withPresence(Presence.OPTIONAL);
    }
    if (known.kind() == wanted.kind()) {
      if (known.kind() != Kind.PRIMITIVE) {
        return column.withChildren(children(known, wanted, path));
      } else if (FileFit.widens(wanted.type(), known.type())) {
        return column;
      } else if (FileFit.widens(known.type(), wanted.type())) {
        return column.withType(wanted.type());
      }
    }
    throw refusal(
        "The source's column %s is %s, to which Iceberg cannot change the table's %s"
            .formatted(wanted.name(), wanted.typeName(), known.typeName()));
  }

  private static DataException refusal(String message) {
    return new DataException(message, FolderImport.START_OVER);
  }
}

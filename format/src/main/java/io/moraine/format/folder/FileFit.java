package io.moraine.format.folder;

import io.moraine.format.folder.Column.Kind;
import io.moraine.format.folder.Column.Presence;
import io.moraine.format.folder.SourceTable.Match;
import io.moraine.format.rows.DataException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;

/** Fits the columns of files into the table's. Where a log declares those, files add none. */
final class FileFit {
  private final boolean isDeclared;
  private final Match match;

  FileFit(SourceTable source) {
    SourceTable.Log log = source.log();
    isDeclared = log != null;
    match = log == null ? Match.BY_NAME : log.match();
  }

  /** The table's columns once it has the file. Throws {@link DataException}. */
  Column absorb(Column table, Column file) {
    boolean hasIds = file.descendants().anyMatch(column -> column.id() != null);
    if (match == Match.BY_ID && !hasIds) {
      throw new DataException("it has no field ids, by which this table's columns are found");
    }
    return table.withChildren(children(table, file, "", hasIds));
  }

  /** Where a file's column is among the children of the table's. Returns -1 for nowhere. */
  int indexOf(List<Column> columns, Column stored) {
    int byId =
        match == Match.BY_NAME || stored.id() == null
            ? -1
            : IntStream.range(0, columns.size())
                .filter(at -> Objects.equals(columns.get(at).id(), stored.id()))
                .findFirst()
                .orElse(-1);
    int byName = Column.indexOf(columns, stored.name());
    boolean isNumbered = byName >= 0 && columns.get(byName).id() != null && stored.id() != null;
    return match == Match.BY_ID && (byId >= 0 || isNumbered) ? byId : byName;
  }

  private List<Column> children(Column table, Column file, String path, boolean hasIds) {
    List<Column> columns = new ArrayList<>(table.children());
    Map<Integer, String> taken = new HashMap<>();
    for (Column stored : file.children()) {
      int at = indexOf(columns, stored);
      if (at < 0) {
        boolean isUnread = isDeclared || table.isDropped();
        if (isUnread && hasIds && stored.id() == null && FieldIds.of(stored).isEmpty()) {
          // Such as Delta's _change_type. No reader finds it, and the source needs the next id.
          continue;
        }
        at = columns.size();
        Column bare = stored.withChildren(List.of()).withPresence(Presence.OPTIONAL);
        columns.add(
            !isUnread
                ? bare
                : match == Match.BY_ID && stored.id() != null
                    ? bare.dropped().withStoredNames(Set.of())
                    : bare.dropped());
      }
      String inner = Column.path(path, stored.name());
      String twin = taken.put(at, inner);
      if (twin != null && !columns.get(at).isDropped()) {
        throw new DataException(
            "its columns %s and %s are both names of the table's %s"
                .formatted(twin, inner, columns.get(at).name()));
      }
      columns.set(at, merged(columns.get(at), stored, inner, hasIds));
    }
    return columns;
  }

  private Column merged(Column known, Column stored, String path, boolean hasIds) {
    if (hasIds && stored.id() == null && !known.isDropped()) {
      throw new DataException(
          "it has field ids, but none for %s, which Iceberg would therefore not find"
              .formatted(path));
    } else if (stored.id() != null && known.id() != null && !stored.id().equals(known.id())) {
      throw new DataException(
          "its column %s has the field id %d, and in the table it has %d"
              .formatted(path, stored.id(), known.id()));
    }
    Column column = known.id() == null ? known.withId(stored.id()) : known;
    if (match == Match.BY_NAME && !known.storedNames().contains(stored.name())) {
      Set<String> names = new HashSet<>(known.storedNames());
      names.add(stored.name());
      column = column.withStoredNames(names);
    }
    if (!known.isDropped() && known.kind() != stored.kind()) {
      throw mismatch(known, stored, path);
    } else if (known.kind() != Kind.PRIMITIVE) {
      return column.withChildren(children(known, stored, path, hasIds));
    } else if (isReadAs(stored.type(), known.type())) {
      return column;
    } else if (!isDeclared && widens(known.type(), stored.type())) {
      return column.withType(stored.type());
    }
    throw mismatch(known, stored, path);
  }

  /** A log says whether its timestamps are instants, whatever their writer has marked them as. */
  private boolean isReadAs(Type.PrimitiveType stored, Type.PrimitiveType type) {
    return widens(stored, type)
        || (isDeclared
            && stored.typeId() == Type.TypeID.TIMESTAMP
            && type.typeId() == Type.TypeID.TIMESTAMP);
  }

  /** Whether the types are the same, or every engine reads the first as the second. */
  static boolean widens(Type.PrimitiveType from, Type.PrimitiveType to) {
    return from.equals(to)
        || (from.typeId() != Type.TypeID.DATE
            && from.typeId() != Type.TypeID.UNKNOWN
            && TypeUtil.isPromotionAllowed(from, to));
  }

  private static DataException mismatch(Column known, Column stored, String path) {
    return new DataException(
        "its column %s is %s, and in the table it is %s"
            .formatted(path, stored.typeName(), known.typeName()));
  }
}

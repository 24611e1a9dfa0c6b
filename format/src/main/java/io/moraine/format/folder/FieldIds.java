package io.moraine.format.folder;

import io.moraine.format.rows.DataException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.PrimitiveIterator;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Iceberg reads a file that has field ids by those alone. So the table takes over the ids that the
 * source has, and numbers only the columns that have none.
 */
final class FieldIds {
  /** Those above belong to Iceberg's metadata columns. */
  private static final int MAX_ID = Integer.MAX_VALUE - 201;

  private final Set<Integer> known;
  private final int lastTaken;

  /**
   * @param lastTaken the last id that the table has given out, on any branch
   */
  FieldIds(Column table, int lastTaken) {
    this.known = of(table);
    this.lastTaken = lastTaken;
  }

  /** Throws {@link DataException} unless each id stands for one column, now and ever. */
  void check(Column root) {
    Map<Integer, Column> owners = new HashMap<>();
    for (Column column : root.descendants().toList()) {
      Integer id = column.id();
      if (id == null) {
        continue;
      }
      Column other = owners.put(id, column);
      if (other != null) {
        throw new DataException(
            "the field id %d would stand for both %s and %s"
                .formatted(id, other.name(), column.name()));
      } else if (id < 0 || id > MAX_ID) {
        throw new DataException(
            "the column %s has the field id %d, which Iceberg does not allow"
                .formatted(column.name(), id));
      } else if (!known.contains(id) && lastTaken > 0 && id <= lastTaken) {
        throw new DataException(
            "the new column %s has the field id %d, which the table has given out on some branch"
                .formatted(column.name(), id));
      }
    }
  }

  /** In the order that Delta follows when column mapping is turned on, so that the ids agree. */
  Column assign(Column root) {
    Set<Integer> used = of(root);
    PrimitiveIterator.OfInt free =
        IntStream.iterate(lastTaken + 1, id -> id + 1).filter(id -> !used.contains(id)).iterator();
    Column named = assign(root, parent -> parent.kind() == Column.Kind.STRUCT, free);
    return assign(named, parent -> true, free);
  }

  private static Column assign(
      Column parent, Predicate<Column> numbersItsChildren, PrimitiveIterator.OfInt free) {
    boolean isDue = numbersItsChildren.test(parent);
    return parent.withChildren(
        parent.children().stream()
            .map(
                child ->
                    assign(
                        isDue && child.id() == null ? child.withId(free.nextInt()) : child,
                        numbersItsChildren,
                        free))
            .toList());
  }

  static Set<Integer> of(Column root) {
    return root.descendants().map(Column::id).filter(Objects::nonNull).collect(Collectors.toSet());
  }
}

package io.moraine.format.rowdiff;

import io.moraine.format.cells.Footer;
import io.moraine.format.cells.Meter;
import io.moraine.format.scan.TaskReader;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.TypeUtil;
import org.jspecify.annotations.Nullable;

/** Decides whether a data file that both versions list also gives the same values in both. */
final class Sharing {
  private final DiffSide before;
  private final DiffSide after;
  private final boolean isPossible;
  private final boolean isCertain;

  Sharing(DiffSide before, DiffSide after) {
    this.before = before;
    this.after = after;
    Set<Integer> common = new HashSet<>(ids(before));
    common.retainAll(ids(after));
    isPossible =
        before.table().uuid().equals(after.table().uuid())
            ? common.stream()
                .allMatch(id -> Objects.equals(defaultOf(before, id), defaultOf(after, id)))
            : before.columns().asStruct().equals(after.columns().asStruct());
    isCertain =
        isPossible
            && Objects.equals(mappingOf(before), mappingOf(after))
            && !mayHide(before, after)
            && !mayHide(after, before);
  }

  /** Whether every shared file reads alike, so that a shared manifest need not be opened. */
  boolean isCertain() {
    return isCertain;
  }

  /** Where metadata cannot tell, this reads the file's footer. */
  boolean readsAlike(FileScanTask old, FileScanTask now, Meter meter) {
    if (isCertain || !isPossible) {
      return isCertain;
    } else if (now.file().format() != FileFormat.PARQUET
        || !TaskReader.constants(old, before.columns())
            .keySet()
            .equals(TaskReader.constants(now, after.columns()).keySet())) {
      return false;
    }
    TaskReader.checkReadable(now);
    Footer footer = Footer.of(now.file(), after.version().io(), meter);
    return footer
        .fieldsOf(before.columns(), before.live().mapping())
        .equals(footer.fieldsOf(after.columns(), after.live().mapping()));
  }

  /**
   * Whether one side's files may hold a column that only the other side shows, as they do after it
   * was dropped. They cannot hold one that is newer than all the ids that their table has given
   * out.
   */
  private static boolean mayHide(DiffSide side, DiffSide other) {
    Set<Integer> shown = ids(side);
    return ids(other).stream()
        .anyMatch(id -> !shown.contains(id) && id <= side.table().lastColumnId());
  }

  private static Set<Integer> ids(DiffSide side) {
    return TypeUtil.indexById(side.columns().asStruct()).keySet().stream()
        .filter(id -> !Projection.isAbsent(id))
        .collect(Collectors.toSet());
  }

  private static @Nullable Object defaultOf(DiffSide side, int id) {
    return side.columns().findField(id).initialDefault();
  }

  private static @Nullable String mappingOf(DiffSide side) {
    return side.table().properties().get(TableProperties.DEFAULT_NAME_MAPPING);
  }
}

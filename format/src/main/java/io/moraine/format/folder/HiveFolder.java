package io.moraine.format.folder;

import io.moraine.format.rows.DataException;
import io.moraine.format.value.HivePartition;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the files of a folder in Hive's layout, and their partitions in {@code KEY=VALUE} names.
 */
public final class HiveFolder {
  /** What becomes of a folder that is not named {@code KEY=VALUE}. */
  public enum PlainFolders {
    REFUSE,
    ENTER
  }

  private HiveFolder() {}

  /** Lists the folder, and opens no file. */
  public static SourceTable read(SourceFolder folder, PlainFolders plainFolders) {
    ForeignTables.refuseEnclosing(folder.location(), folder::seesFolder);
    List<ClientStorage.Item> items =
        folder.list("", key -> !isHidden(key) || names(key).anyMatch(ForeignTables::isLogFolder));
    items.forEach(item -> refuseOtherFormats(folder, item.key()));
    List<SourceFile> files = new ArrayList<>();
    List<Fault> faults = new ArrayList<>();
    List<String> warnings = new ArrayList<>();
    List<String> columns = List.of();
    for (ClientStorage.Item item : items) {
      if (isHidden(item.key())) {
        continue;
      } else if (!item.isRegular()) {
        faults.add(new Fault(item.key(), "it is a link, or otherwise no plain file"));
        continue;
      } else if (item.bytes() == 0) {
        warnings.add(item.key() + " is empty, and was left out");
        continue;
      }
      List<String> own = new ArrayList<>();
      List<@Nullable String> values = new ArrayList<>();
      readPartition(item.key(), plainFolders, own, values);
      if (files.isEmpty()) {
        columns = own;
      } else if (!folded(own).equals(folded(columns))) {
        throw new DataException(
            "The files are not partitioned alike: %s by %s, and %s by %s"
                .formatted(files.get(0).key(), listed(columns), item.key(), listed(own)),
            "Move the odd files away, or import the parts as tables of their own.");
      }
      files.add(new SourceFile(item.key(), item.bytes(), item.modifiedMillis(), values, null));
    }
    if (files.isEmpty() && faults.isEmpty()) {
      throw new DataException(
          "There are no files in " + folder.location(),
          "Empty files, and names that start with a dot or an underscore, do not count.");
    }
    if (items.stream().flatMap(item -> names(item.key())).anyMatch(HiveFolder::isCommitMarker)) {
      warnings.add(
          "Databricks has left _committed_ files here. They are not read, so files that it has"
              + " replaced and not yet vacuumed are imported too");
    }
    return new SourceTable(folder, columns, files, faults, warnings, null);
  }

  private static void readPartition(
      String key, PlainFolders plainFolders, List<String> columns, List<@Nullable String> values) {
    List<String> names = names(key).toList();
    for (String name : names.subList(0, names.size() - 1)) {
      HivePartition partition = HivePartition.parse(name).orElse(null);
      if (partition != null) {
        columns.add(partition.column());
        values.add(partition.value());
      } else if (plainFolders == PlainFolders.REFUSE) {
        throw new DataException(
            "%s lies in the folder %s, which is not named KEY=VALUE".formatted(key, name),
            "If all subfolders hold rows of this one table, give --recursive.");
      }
    }
    if (folded(columns).stream().distinct().count() < columns.size()) {
      throw new DataException("The path %s names one partition column twice".formatted(key));
    }
  }

  private static boolean isHidden(String key) {
    return names(key)
        .anyMatch(
            name ->
                HivePartition.isHidden(name)
                    || name.endsWith("._COPYING_")
                    || name.endsWith("_$folder$"));
  }

  private static boolean isCommitMarker(String name) {
    return name.startsWith("_committed_");
  }

  private static void refuseOtherFormats(SourceFolder folder, String key) {
    for (String name : names(key).toList()) {
      ForeignTables.refuseLog(folder.location(), name);
      if (isHidden(name)) {
        return;
      }
    }
    ForeignTables.refuseIcebergMetadata(folder.location(), key);
  }

  private static Stream<String> names(String key) {
    return Stream.of(key.split("/", -1));
  }

  static List<String> folded(List<String> names) {
    return names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
  }

  static String listed(List<String> columns) {
    return columns.isEmpty() ? "nothing" : String.join(", ", columns);
  }
}

package io.moraine.core.table;

import io.moraine.core.access.Access;
import io.moraine.core.access.Grant;
import io.moraine.core.access.Privilege;
import io.moraine.core.entry.Name;
import io.moraine.format.storage.Locations;
import io.moraine.format.storage.TableFolders;
import io.moraine.format.storage.Warehouse;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;

/**
 * Who may choose a table's folders. Whoever reads or writes a table reaches all files in them, so
 * pointing one at another's folder would get past every grant.
 */
final class FolderChoices {
  private static final Grant NEEDED = new Grant(Privilege.WRITE, Grant.ALL_REFS, Name.TOP);

  /** What decides where a table's or view's files are. */
  record Placement(String location, Map<String, String> properties) {
    static Placement of(TableMetadata table) {
      return new Placement(table.location(), table.properties());
    }

    TableFolders folders() {
      return TableFolders.of(location, properties);
    }

    /** As they are written, whether or not the catalog can use them. */
    Stream<String> paths() {
      return TableFolders.PATH_PROPERTIES.stream().map(properties::get).filter(Objects::nonNull);
    }
  }

  /**
   * PyIceberg takes a table's properties as settings of its storage client, so these could send a
   * reader's token or keys to another address.
   */
  private static final Pattern CLIENT_SETTING =
      Pattern.compile("(?s)uri|token|py-io-impl|(s3|client|auth|adls|gcs|hdfs|hf|oss)\\..*");

  private FolderChoices() {}

  /** For what names files that the catalog did not place, such as registering. */
  static void requireFreeChoice(Access access) {
    if (!access.holds(NEEDED)) {
      throw access.denial(
          "the grant %s, which it takes to choose where files are".formatted(NEEDED));
    }
  }

  /**
   * Lets anyone keep the folders that the table had, and name others inside the one that it was
   * allocated.
   */
  static void check(Access access, Warehouse warehouse, Placement before, Placement after) {
    TableFolders had = before.folders();
    // A folder that someone chose can hold other tables, so nothing inside it is the writer's to
    // name.
    List<String> allocated = had.own().stream().filter(warehouse::isInTableFolder).toList();
    Predicate<String> isOwn =
        folder ->
            had.own().contains(folder)
                || allocated.stream().anyMatch(own -> Locations.isWithin(folder, own));
    TableFolders wanted = after.folders();
    // An engine may make sense of a path that the catalog refuses.
    boolean hasOddPath =
        after
            .paths()
            .anyMatch(
                path ->
                    before.paths().noneMatch(path::equals)
                        && TableFolders.of(path, Map.of()).own().isEmpty());
    after
        .properties()
        .forEach(
            (key, value) -> {
              if (CLIENT_SETTING.matcher(key).matches()
                  && !value.equals(before.properties().get(key))
                  && !access.holds(NEEDED)) {
                throw access.denial(
                    "the grant %s, which it takes to set %s, as clients obey it"
                        .formatted(NEEDED, key));
              }
            });
    if (hasOddPath
        || !wanted.own().stream().allMatch(isOwn)
        || !had.inherited().containsAll(wanted.inherited())) {
      requireFreeChoice(access);
    }
  }

  /** A table that moves goes on reading the files that it leaves behind. */
  static TableMetadata keepingFolders(TableMetadata before, TableMetadata after) {
    if (before.snapshots().isEmpty()
        || (before.location().equals(after.location())
            && before.properties().equals(after.properties()))) {
      return after;
    }
    Map<String, String> left = TableFolders.of(after).inheriting(TableFolders.of(before).own());
    return left.isEmpty() ? after : TableMetadata.buildFrom(after).setProperties(left).build();
  }
}

package io.moraine.format.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;

/**
 * The folders that hold a table's files. With permissions on, nothing outside them is read on the
 * table's behalf, or one could list another table's files in a manifest and have them read out.
 *
 * @param own where new files go
 * @param inherited where it only has older files: an earlier location, or the table that it was
 *     cloned from
 */
public record TableFolders(List<String> own, List<String> inherited) {
  /** Each table property that starts with this names one inherited folder. */
  public static final String INHERITED_PREFIX = "moraine.folder.";

  /** Names the file in which an import lists the source's files that the table has taken. */
  public static final String IMPORT_LEDGER = "moraine.import.files";

  /** The table properties that send new files to another folder than the table's location. */
  public static final List<String> PATH_PROPERTIES =
      List.of(
          TableProperties.WRITE_DATA_LOCATION,
          TableProperties.WRITE_METADATA_LOCATION,
          "write.object-storage.path",
          "write.folder-storage.path");

  public static TableFolders of(TableMetadata table) {
    return of(table.location(), table.properties());
  }

  /** What is no location at all, such as a folder in other storage, is left out. */
  public static TableFolders of(String location, Map<String, String> properties) {
    return new TableFolders(
        normalized(
            Stream.concat(Stream.of(location), PATH_PROPERTIES.stream().map(properties::get))),
        normalized(
            properties.keySet().stream()
                .filter(key -> key.startsWith(INHERITED_PREFIX))
                .map(properties::get)));
  }

  public List<String> all() {
    return Stream.concat(own.stream(), inherited.stream()).distinct().toList();
  }

  public boolean contains(String location) {
    return Stream.of(own, inherited)
        .flatMap(List::stream)
        .anyMatch(folder -> Locations.isWithin(location, folder));
  }

  public boolean owns(String location) {
    return own.stream().anyMatch(folder -> Locations.isWithin(location, folder));
  }

  /** The properties that add those of some other folders that are not yet among these. */
  public Map<String, String> inheriting(List<String> folders) {
    // The key follows from the folder, so that two branches that add one do not conflict.
    return folders.stream()
        .distinct()
        .filter(folder -> !contains(folder))
        .collect(
            Collectors.toMap(
                folder ->
                    INHERITED_PREFIX
                        + UUID.nameUUIDFromBytes(folder.getBytes(UTF_8))
                            .toString()
                            .substring(0, 13),
                folder -> folder));
  }

  private static List<String> normalized(Stream<@Nullable String> locations) {
    return locations
        .filter(Objects::nonNull)
        .flatMap(
            location -> {
              try {
                return Stream.of(Locations.normalize(location).replaceFirst("(?<=[^/])/+$", ""));
              } catch (LocationRefusedException e) {
                return Stream.empty();
              }
            })
        .distinct()
        .toList();
  }
}

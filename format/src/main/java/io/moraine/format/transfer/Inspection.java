package io.moraine.format.transfer;

import io.moraine.format.diff.Manifests;
import io.moraine.format.metadata.Encryption;
import io.moraine.format.metadata.InvalidMetadataException;
import io.moraine.format.storage.Locations;
import io.moraine.format.storage.TableFolders;
import io.moraine.format.storage.WarehouseException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;

/**
 * What reading all of a table's manifests has shown.
 *
 * @param folders where it has files, besides the folders that its metadata names
 * @param lostSnapshots earlier snapshots whose manifests are gone
 */
public record Inspection(List<String> folders, List<Long> lostSnapshots) {
  /** Each costs a request on S3, and a table that was cleaned up or moved lacks many. */
  private static final int MAX_FILES_LOOKED_FOR = 10_000;

  /** Each becomes a property. */
  private static final int MAX_FOLDERS = 1000;

  private static final Pattern FILE_IN_PARTITIONS = Pattern.compile("(/[^/=]+=[^/]*+)*+/[^/]*$");

  /**
   * Reads every manifest, and looks for the current snapshot's first files.
   *
   * @param forEach applies an action to all of some locations, perhaps side by side
   * @throws WarehouseException if the current snapshot is not whole, or any file is damaged
   * @throws LocationRefusedException if a file is where {@code io} may not read
   */
  public static Inspection of(
      TableMetadata table, FileIO io, BiConsumer<List<String>, Consumer<String>> forEach) {
    if (Encryption.isOn(table)) {
      throw new InvalidMetadataException(
          "It is encrypted, and the catalog could not read its manifests");
    }
    var walk = new Walk(table, io);
    Snapshot current = table.currentSnapshot();
    if (current != null) {
      List<String> first = new ArrayList<>();
      walk.read(
          current,
          file -> {
            if (first.size() < MAX_FILES_LOOKED_FOR) {
              first.add(file);
            }
          });
      forEach.accept(first, file -> requireFile(io, file));
    }
    List<Long> lost = new ArrayList<>();
    for (Snapshot snapshot : table.snapshots()) {
      try {
        walk.read(snapshot, file -> {});
      } catch (WarehouseException e) {
        if (!e.isMissingFile()) {
          throw e;
        }
        lost.add(snapshot.snapshotId());
      }
    }
    table.statisticsFiles().forEach(file -> walk.note(file.path()));
    table.partitionStatisticsFiles().forEach(file -> walk.note(file.path()));
    return new Inspection(List.copyOf(walk.others), lost);
  }

  private static void requireFile(FileIO io, String location) {
    boolean exists;
    try {
      exists = io.newInputFile(location).exists();
    } catch (RuntimeException e) {
      throw new WarehouseException("read", location, e);
    }
    if (!exists) {
      throw new WarehouseException("read", location, new NotFoundException("No such file"));
    }
  }

  private static final class Walk {
    private final FileIO io;
    private final Manifests manifests;
    private final TableFolders named;
    private final Set<String> wholeManifests = new HashSet<>();
    private final Set<String> others = new TreeSet<>();
    private String lastParent = "";

    Walk(TableMetadata table, FileIO io) {
      this.io = io;
      manifests = new Manifests(io, table.specsById());
      named = TableFolders.of(table);
    }

    void read(Snapshot snapshot, Consumer<String> onFile) {
      for (ManifestFile manifest : manifests.of(snapshot)) {
        if (!wholeManifests.contains(manifest.path())) {
          List<String> files = new ArrayList<>();
          manifests.forEachLiveId(manifest, file -> files.add(file.location()));
          wholeManifests.add(manifest.path());
          note(manifest.path());
          files.forEach(this::note);
          files.forEach(onFile);
        }
      }
      Optional.ofNullable(snapshot.manifestListLocation()).ifPresent(this::note);
    }

    void note(String file) {
      String parent = file.substring(0, file.lastIndexOf('/') + 1);
      if (!parent.isEmpty() && parent.equals(lastParent)) {
        return;
      }
      // This reads nothing, but refuses a location that could not be read later.
      io.newInputFile(file);
      lastParent = parent;
      if (!named.contains(file)) {
        others.add(FILE_IN_PARTITIONS.matcher(Locations.normalize(file)).replaceFirst(""));
        if (others.size() > MAX_FOLDERS) {
          throw new InvalidMetadataException(
              "Its files lie in over %d folders outside its location. Name a folder above them in a table property %sNAME"
                  .formatted(MAX_FOLDERS, TableFolders.INHERITED_PREFIX));
        }
      }
    }
  }
}

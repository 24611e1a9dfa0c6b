package io.moraine.core.gc;

import io.moraine.core.entry.EntryKind;
import io.moraine.core.write.FileWorkers;
import io.moraine.format.metadata.DamagedFileException;
import io.moraine.format.metadata.MetadataFiles;
import io.moraine.format.reach.ReachableFiles;
import io.moraine.format.spill.ScratchFolder;
import io.moraine.format.storage.Folder;
import io.moraine.format.storage.LocationRefusedException;
import io.moraine.format.storage.Warehouse;
import io.moraine.format.storage.WarehouseException;
import io.moraine.format.upkeep.JobMonitor;
import io.moraine.versionstore.encoding.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.io.FileIO;

/**
 * Lists the catalog's folder, and marks the files that versions need: one set for all tables, since
 * they share files.
 */
final class FileSurvey implements AutoCloseable {
  private static final int VERSIONS_AT_ONCE = 64;
  private static final int LISTED = 1;
  private static final Pattern HADOOP_CHECKSUM = Pattern.compile("(?s)(.*/)\\.([^/]+)\\.crc");

  /**
   * A relative path, one with a host, or one that leads into a table folder by way of a mount or an
   * alias.
   */
  private static final Pattern MAY_BE_OURS =
      Pattern.compile("(?is)(?!/|[a-z][a-z0-9+.-]*:/).*|file://[^/].*|.*-[0-9a-f]{32}/.*");

  /** What is asked of each file that is marked. */
  enum Demand {
    /** It may be younger than the listing. */
    NOTHING,
    /** If it is in the catalog's folder, the listing has it. */
    LISTED,
    /** Also, if it is elsewhere, it exists. */
    EXISTS
  }

  private final FileIO io;
  private final Folder folder;
  private final MetadataFiles metadata;
  private final FileWorkers workers;
  private final JobMonitor monitor;
  private final Consumer<String> onProblem;
  private final Spool<Folder.Item> listing;

  /** By key: {@link #LISTED}, and above that bit 1 plus the index of the first holder. */
  private final Fingerprints.View files;

  private final Fingerprints.View foreignFiles;

  /** The last parts of locations that may be ours. Every file of such a name stays. */
  private final Fingerprints.View doubtfulNames;

  private final Fingerprints.View readFiles;
  private final AtomicLong markedFiles = new AtomicLong();
  private final AtomicLong manifestsRead = new AtomicLong();

  FileSurvey(
      Warehouse warehouse,
      MetadataFiles metadata,
      Fingerprints memory,
      ScratchFolder scratch,
      FileWorkers workers,
      JobMonitor monitor,
      Consumer<String> onProblem) {
    this.io = warehouse.io();
    this.folder = warehouse.folder();
    this.metadata = metadata;
    this.workers = workers;
    this.monitor = monitor;
    this.onProblem = onProblem;
    files = memory.newView();
    foreignFiles = memory.newView();
    doubtfulNames = memory.newView();
    readFiles = memory.newView();
    listing =
        new Spool<>(
            scratch,
            (out, item) -> out.text(item.key()).number(item.bytes()).number(item.modifiedMillis()),
            in -> new Folder.Item(in.text(), in.number(), in.number()));
  }

  void list() {
    listAgain(
        item -> {
          files.update(nameOf(item.key()), value -> value | LISTED);
          listing.add(item);
          monitor.advance("Listing files", listing.size(), JobMonitor.UNKNOWN);
        });
  }

  /** Passes on the files as they are now. Whatever a link leads to counts as in use. */
  void listAgain(Consumer<Folder.Item> action) {
    folder.list(
        action,
        linked -> {
          files.update(nameOf(linked), value -> value | LISTED);
          markKey(linked, 0);
        });
  }

  /**
   * Marks the files of these versions, and closes the spool. A file counts for the first holder
   * that has it.
   */
  void mark(Spool<Version> versions, Demand demand) {
    try (versions) {
      List<Version> batch = new ArrayList<>();
      versions.forEach(
          version -> {
            if (!batch.isEmpty()
                && (batch.size() == VERSIONS_AT_ONCE
                    || batch.get(0).holder() != version.holder())) {
              markBatch(batch, demand);
              batch.clear();
            }
            batch.add(version);
          });
      markBatch(batch, demand);
    }
  }

  /** Marks a file that refers to nothing new. */
  void markFile(String location) {
    folder.keyOf(location).ifPresent(key -> markKey(key, 0));
  }

  /** The index of the holder that keeps a listed file, if it is marked. */
  OptionalInt holderOf(String key) {
    int holder = (files.get(nameOf(key)) >>> 1) - 1;
    if (holder >= 0) {
      return OptionalInt.of(holder);
    } else if (doubtfulNames.has(lastPartOf(key))) {
      return OptionalInt.of(0);
    }
    // Spark writes one beside each local file, and checks it on every read.
    Matcher checksum = HADOOP_CHECKSUM.matcher(key);
    return key.endsWith(".crc") && checksum.matches()
        ? holderOf(checksum.group(1) + checksum.group(2))
        : OptionalInt.empty();
  }

  boolean wasListed(String key) {
    return (files.get(nameOf(key)) & LISTED) != 0;
  }

  Spool<Folder.Item> listing() {
    return listing;
  }

  Folder folder() {
    return folder;
  }

  long markedFiles() {
    return markedFiles.get();
  }

  long manifestsRead() {
    return manifestsRead.get();
  }

  private record Found<T>(Version version, T part) {}

  private void markBatch(List<Version> versions, Demand demand) {
    var snapshots =
        step(
            versions.stream().map(version -> new Found<>(version, version.location())).toList(),
            demand,
            (reach, found) -> {
              List<ReachableFiles.Part<Snapshot>> parts = List.of();
              if (found.version.kind() == EntryKind.TABLE) {
                parts = reach.snapshotsOf(metadata.readTable(found.part).metadata());
              } else {
                metadata.readView(found.part);
              }
              reach.onFile().accept(found.part);
              return parts;
            });
    var manifests = step(snapshots, demand, (reach, found) -> reach.manifestsOf(found.part));
    step(
        manifests,
        demand,
        (reach, found) -> {
          reach.read(found.part);
          manifestsRead.incrementAndGet();
          return List.of();
        });
  }

  /** Reads files side by side, and returns those to which they lead. */
  private <T, R> List<Found<R>> step(
      List<Found<T>> inputs, Demand demand, BiFunction<ReachableFiles, Found<T>, List<R>> reader) {
    Function<Found<T>, List<Found<R>>> readOne =
        input -> {
          monitor.advance("Marking files", markedFiles.get(), JobMonitor.UNKNOWN);
          Version version = input.version;
          var reach =
              new ReachableFiles(
                  io,
                  location -> readFiles.add(Bytes.utf8(location)),
                  location -> markOne(location, version, demand));
          try {
            return reader.apply(reach, input).stream()
                .map(part -> new Found<>(version, part))
                .toList();
          } catch (WarehouseException | DamagedFileException | LocationRefusedException e) {
            onProblem.accept("%s: %s".formatted(version.label(), e.getMessage()));
            return List.of();
          }
        };
    return workers.map(inputs, readOne).stream().flatMap(List::stream).toList();
  }

  private void markOne(String location, Version version, Demand demand) {
    Optional<String> key = folder.keyOf(location);
    if (key.isEmpty() && MAY_BE_OURS.matcher(location).matches()) {
      doubtfulNames.add(lastPartOf(location));
    }
    boolean isMissing = false;
    if (key.isPresent()) {
      isMissing = markKey(key.get(), version.holder()) == 0 && demand != Demand.NOTHING;
    } else if (demand == Demand.EXISTS && foreignFiles.add(Bytes.utf8(location))) {
      markedFiles.incrementAndGet();
      isMissing = !foreignExists(location, version);
    }
    if (isMissing) {
      onProblem.accept("%s: The file %s is missing".formatted(version.label(), location));
    }
  }

  private boolean foreignExists(String location, Version version) {
    try {
      return io.newInputFile(location).exists();
    } catch (RuntimeException e) {
      onProblem.accept(
          "%s: Cannot tell whether %s exists. %s"
              .formatted(version.label(), location, e.getMessage()));
      return true;
    }
  }

  /** Returns what was known of the file before. */
  private int markKey(String key, int holder) {
    int before =
        files.update(nameOf(key), value -> value > LISTED ? value : value | (holder + 1) << 1);
    if (before <= LISTED) {
      markedFiles.incrementAndGet();
    }
    return before;
  }

  private static Bytes lastPartOf(String path) {
    return Bytes.utf8(path.substring(path.lastIndexOf('/') + 1));
  }

  private Bytes nameOf(String key) {
    return Bytes.utf8(folder.canonical(key));
  }

  @Override
  public void close() {
    listing.close();
  }
}

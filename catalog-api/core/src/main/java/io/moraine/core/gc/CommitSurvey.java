package io.moraine.core.gc;

import static java.util.Objects.requireNonNull;

import io.moraine.core.entry.Content;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.Keys;
import io.moraine.core.revision.Fence;
import io.moraine.format.spill.ScratchFolder;
import io.moraine.format.upkeep.JobMonitor;
import io.moraine.versionstore.VersionStore;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.CorruptRecordException;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.ChangeRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * Walks the trees of commits, each shared node once, and collects the versions in them. For one
 * thread.
 */
final class CommitSurvey implements AutoCloseable {
  private final VersionStore store;
  private final Fence fence;
  private final ScratchFolder scratch;
  private final JobMonitor monitor;
  private final Consumer<String> onProblem;
  private final Fingerprints.View commits;
  private final Fingerprints.View nodes;
  private final Fingerprints.View changes;
  private final Fingerprints.View locations;
  private final List<Holder> holders = new ArrayList<>();
  private final Map<Holder, Integer> indexes = new HashMap<>();
  private Spool<Version> pending;
  private long commitCount;

  CommitSurvey(
      VersionStore store,
      Fence fence,
      Fingerprints memory,
      ScratchFolder scratch,
      JobMonitor monitor,
      Consumer<String> onProblem) {
    this.store = store;
    this.fence = fence;
    this.scratch = scratch;
    this.monitor = monitor;
    this.onProblem = onProblem;
    commits = memory.newView();
    nodes = memory.newView();
    changes = memory.newView();
    locations = memory.newView();
    pending = new Spool<>(scratch, Version::encode, Version::decode);
    indexOf(Holder.NONE);
  }

  /** Does nothing for a commit that has expired. */
  void keep(Holder holder, Hash id) {
    monitor.advance("Reading commits", commitCount, JobMonitor.UNKNOWN);
    if (has(id) || fence.isExpired(id)) {
      return;
    }
    commits.update(id.bytes(), absent -> 1 + indexOf(holder));
    commitCount++;
    String where =
        holder.equals(Holder.NONE)
            ? "commit " + id.abbreviated()
            : "commit %s of %s".formatted(id.abbreviated(), holder.ref());
    try {
      store
          .nodes()
          .walk(
              store.history().commits().get(id).root(),
              node -> nodes.add(node.bytes()),
              stored -> {
                if (Keys.isNameKey(stored.key())) {
                  add(holder, Entry.decode(stored.value()), where);
                }
              });
    } catch (CorruptRecordException e) {
      onProblem.accept("At %s: %s".formatted(where, e.getMessage()));
    }
  }

  /** Keeps a version whatever becomes of its commit, unless its files were given up already. */
  void keepVersion(Holder holder, ChangeRecord version) {
    monitor.advance("Reading commits", commitCount, JobMonitor.UNKNOWN);
    if (!has(version.id()) && !fence.isExpired(version.id())) {
      add(
          holder,
          Entry.decode(version.change().value()),
          "commit %s, which merges with %s need"
              .formatted(version.commit().abbreviated(), holder.ref()));
    }
  }

  /** Keeps every commit that has not expired, and so all that were stored before this call. */
  void keepAll() {
    store.history().allCommits().forEach(commit -> keep(Holder.NONE, commit.id()));
  }

  private void add(Holder holder, Entry entry, String where) {
    if (!changes.add(nameOf(entry.change()))) {
      return;
    }
    if (store.history().findChange(entry.change()).isEmpty()) {
      onProblem.accept("%s at %s: Its change record is missing".formatted(entry.name(), where));
    }
    if (entry.content() instanceof Content.Metadata metadata
        && locations.add(Hash.of(Bytes.utf8(metadata.location())).bytes())) {
      pending.add(
          new Version(
              indexOf(holder),
              entry.kind(),
              metadata.location(),
              "%s at %s".formatted(entry.name(), where)));
    }
  }

  /** Hands over the versions that were found since the last call. The caller closes the spool. */
  Spool<Version> takeVersions() {
    Spool<Version> taken = pending;
    pending = new Spool<>(scratch, Version::encode, Version::decode);
    return taken;
  }

  boolean has(Hash commit) {
    return commits.has(commit.bytes());
  }

  Optional<Holder> holderOf(Hash commit) {
    int stored = commits.get(commit.bytes());
    return stored == 0 ? Optional.empty() : Optional.of(holders.get(stored - 1));
  }

  boolean has(UUID change) {
    return changes.has(nameOf(change));
  }

  boolean hasNode(Hash node) {
    return nodes.has(node.bytes());
  }

  /** Whether the metadata file whose location has this hash belongs to a version that is kept. */
  boolean hasMetadata(Hash location) {
    return locations.has(location.bytes());
  }

  long commitCount() {
    return commitCount;
  }

  /** By their indexes. */
  List<Holder> holders() {
    return List.copyOf(holders);
  }

  private int indexOf(Holder holder) {
    if (indexes.putIfAbsent(holder, holders.size()) == null) {
      holders.add(holder);
    }
    return requireNonNull(indexes.get(holder));
  }

  private static Bytes nameOf(UUID change) {
    return new Encoder().uuid(change).toBytes();
  }

  @Override
  public void close() {
    pending.close();
  }
}

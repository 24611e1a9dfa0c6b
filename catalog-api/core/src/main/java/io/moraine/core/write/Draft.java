package io.moraine.core.write;

import static java.util.Objects.requireNonNullElse;

import io.moraine.core.entry.Content;
import io.moraine.core.entry.Entries;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Keys;
import io.moraine.core.entry.Lake;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.revision.Fence;
import io.moraine.format.metadata.MetadataFile;
import io.moraine.versionstore.commit.CommitRequest;
import io.moraine.versionstore.commit.Precondition;
import io.moraine.versionstore.commit.RecordUpdate;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.Change;
import io.moraine.versionstore.graph.CommitInfo;
import io.moraine.versionstore.ref.Ref;
import io.moraine.versionstore.tree.Edit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The next commit of a branch. Look-ups see the head that it started from, not the draft's own
 * edits, and each becomes a precondition: the commit lands only if all that it read still holds.
 */
public final class Draft extends Entries {
  private final Ref branch;
  private final Lake head;
  private final Clearance clearance;
  private final Fence.State fence;
  private final Map<Bytes, Precondition.KeyIs> reads = new HashMap<>();
  private final List<Precondition> conditions = new ArrayList<>();
  private final Map<UUID, Step> steps = new LinkedHashMap<>();
  private final List<RecordUpdate> records = new ArrayList<>();
  private final List<Hash> mergedParents = new ArrayList<>();
  private final Map<String, String> properties = new HashMap<>();
  private final Queue<String> writtenFiles = new ConcurrentLinkedQueue<>();
  private String message = "";
  private boolean landsEmpty;
  private @Nullable String engine;

  /** One entry's next version. */
  public record Step(@Nullable Entry before, Entry after, Change change) {}

  /** The fence must have been read before the head. */
  Draft(Ref branch, Lake head, Clearance clearance, Fence.State fence) {
    this.fence = fence;
    this.branch = branch;
    this.head = head;
    this.clearance = clearance;
  }

  public Clearance clearance() {
    return clearance;
  }

  /** The draft lands only while this is the state of garbage collection. */
  public Fence.State fence() {
    return fence;
  }

  public Collection<Step> steps() {
    return Collections.unmodifiableCollection(steps.values());
  }

  public Ref branch() {
    return branch;
  }

  /** The head itself. What is read from it directly is no precondition. */
  public Lake head() {
    return head;
  }

  @Override
  protected @Nullable Bytes get(Bytes key) {
    return reads.computeIfAbsent(key, unread -> new Precondition.KeyIs(key, head.get(key))).value();
  }

  public void require(Precondition condition) {
    conditions.add(condition);
  }

  /** Lands only if the namespace holds nothing but these names, which the draft itself vacates. */
  public void requireNothingInside(Name namespace, Set<Bytes> leaving) {
    for (EntryKind kind : List.of(EntryKind.NAMESPACE, EntryKind.TABLE)) {
      require(new Precondition.NothingUnder(Keys.descendantsOf(kind, namespace), leaving));
    }
  }

  /** Refuses a name that is taken, in the words that Iceberg's clients match on. */
  public void requireFree(EntryKind kind, Name name) {
    Optional<Entry> occupant = occupant(kind, name);
    if (occupant.isPresent()) {
      EntryKind other = occupant.get().kind();
      throw new CatalogException(
          ErrorCode.NAME_TAKEN,
          "%s%s already exists: %s"
              .formatted(other.title(), other == kind ? "" : " with same name", name));
    }
  }

  /** Whether a new table or view may have this id: none is live with it, here or in the draft. */
  public boolean isFree(EntryKind kind, UUID id) {
    // Ids of version 3 are derived from names, and so could be some namespace's.
    return !changes(id)
        && byId(id).filter(entry -> entry.isLive() || entry.kind() != kind).isEmpty()
        && id.version() != 3;
  }

  /** Whether the draft already has a change of this entry. */
  public boolean changes(UUID id) {
    return steps.containsKey(id);
  }

  /** Adds an entry. If its id was dropped before, its history goes on from there. */
  public void create(EntryKind kind, UUID id, Name name, Content content) {
    Entry dropped = byId(id).orElse(null);
    record(
        dropped, new Entry(kind, id, name, UUID.randomUUID(), content), Provenance.editOf(dropped));
  }

  public void update(Entry before, Name name, Content content) {
    record(
        before,
        new Entry(before.kind(), before.id(), name, UUID.randomUUID(), content),
        Provenance.editOf(before));
  }

  public void drop(Entry before) {
    update(before, before.name(), Content.DROPPED);
  }

  /** Sets an entry's next version, with the change that leads to it. Once for each id. */
  public void record(@Nullable Entry before, Entry after, Provenance from) {
    Change change =
        new Change(
            after.change(),
            from.kind(),
            from.predecessors(),
            from.origin(),
            after.encode(),
            from.omitted());
    if (steps.put(after.id(), new Step(before, after, change)) != null) {
      throw new IllegalStateException("One commit has two changes of " + after.name());
    }
  }

  /** Changes a record outside the tree with the commit; if it has moved, the draft is redone. */
  public void updateRecord(RecordUpdate update) {
    records.add(update);
  }

  public void addParent(Hash commit) {
    mergedParents.add(commit);
  }

  boolean hasParent(Hash commit) {
    return mergedParents.contains(commit);
  }

  /** For a commit that only marks a point in history. */
  public void landEvenIfEmpty() {
    landsEmpty = true;
  }

  public void describe(String generatedMessage) {
    message = generatedMessage;
  }

  public void setProperty(String key, String value) {
    properties.put(key, value);
  }

  /** Names the engine that writes, which stands in for an author that the caller did not give. */
  public void setEngine(String name) {
    engine = name;
  }

  /** Notes a file to remove if the draft certainly did not land. Any thread may call this. */
  public <M> MetadataFile<M> wrote(MetadataFile<M> file) {
    wroteFile(file.location());
    return file;
  }

  public void wroteFile(String location) {
    writtenFiles.add(location);
  }

  /** The keys that must stay as they are for it to land. */
  Set<Bytes> keysRead() {
    return reads.keySet();
  }

  Collection<String> writtenFiles() {
    return writtenFiles;
  }

  /** Forgets what a stored commit has taken over, so that nothing lands and no file is removed. */
  void clear() {
    steps.clear();
    mergedParents.clear();
    records.clear();
    writtenFiles.clear();
  }

  boolean isEmpty() {
    return steps.isEmpty() && mergedParents.isEmpty() && !landsEmpty;
  }

  CommitRequest toRequest(WriteContext context, List<RecordUpdate> receipts) {
    List<Edit> edits = edits();
    List<Precondition> preconditions = new ArrayList<>(reads.values());
    preconditions.addAll(conditions);
    String author =
        requireNonNullElse(
            context.caller().author(), requireNonNullElse(engine, context.caller().client()));
    CommitInfo info =
        new CommitInfo(author, requireNonNullElse(context.message(), message), properties);
    return new CommitRequest(
        info,
        preconditions,
        edits,
        mergedParents,
        steps.values().stream().map(Step::change).toList(),
        Stream.of(
                receipts,
                records,
                isEmpty()
                    ? List.<RecordUpdate>of()
                    : List.of(clearance.policy().guard(), fence.guard()))
            .flatMap(List::stream)
            .toList());
  }

  /** All names are vacated before any is taken, so that two entries can swap theirs. */
  private List<Edit> edits() {
    List<Edit> edits = new ArrayList<>();
    for (Step step : steps.values()) {
      if (step.before() != null && step.before().isLive()) {
        edits.add(new Edit(step.before().nameKey(), null));
      }
    }
    Set<Bytes> taken = new HashSet<>();
    for (Step step : steps.values()) {
      Entry after = step.after();
      if (after.isLive()) {
        boolean displacesAnother =
            occupant(after.kind(), after.name())
                .filter(entry -> !steps.containsKey(entry.id()))
                .isPresent();
        if (displacesAnother || !taken.add(after.nameKey())) {
          throw new IllegalStateException(
              "A commit would give two entries the name " + after.name());
        }
        edits.add(new Edit(after.nameKey(), after.encode()));
      }
      Bytes idValue = Keys.idValueOf(after);
      if (step.before() == null || !Keys.idValueOf(step.before()).equals(idValue)) {
        edits.add(new Edit(Keys.ofId(after.id()), idValue));
      }
    }
    return edits;
  }
}

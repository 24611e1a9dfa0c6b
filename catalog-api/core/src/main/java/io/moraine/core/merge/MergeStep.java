package io.moraine.core.merge;

import static java.util.Objects.requireNonNull;

import io.moraine.core.entry.Content;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Name;
import io.moraine.versionstore.graph.ChangeRecord;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a merge does with one entry.
 *
 * @param ours the target's version, which may be a dropped one; null if it never had the entry
 * @param theirs the source's, likewise
 * @param content what the entry is to hold; a table taken from the source still gets a new file
 * @param discarded the changes that a resolution throws away, the newest first
 */
public record MergeStep(
    @Nullable Entry ours,
    @Nullable Entry theirs,
    Action action,
    Name name,
    Content content,
    List<ChangeRecord> discarded) {

  /** The names are part of the API. */
  public enum Action {
    ADDED,
    TAKEN,
    COMBINED,
    DROPPED,
    OURS,
    THEIRS
  }

  static MergeStep of(
      @Nullable Entry ours, Entry theirs, Action action, Name name, Content content) {
    return new MergeStep(ours, theirs, action, name, content, List.of());
  }

  public EntryKind kind() {
    return either().kind();
  }

  UUID id() {
    return either().id();
  }

  boolean isLive() {
    return !content.equals(Content.DROPPED);
  }

  boolean wasLive() {
    return ours != null && ours.isLive();
  }

  /** Whether a person would see it: not so for a table that came and went on the source. */
  boolean isVisible() {
    boolean changesNothing =
        ours != null && ours.content().equals(content) && ours.name().equals(name);
    return action == Action.OURS
        || action == Action.THEIRS
        || ((isLive() || wasLive()) && !changesNothing);
  }

  /** Its name on the target, if the merge gives it another. */
  public Optional<Name> previousName() {
    return Optional.ofNullable(ours)
        .filter(Entry::isLive)
        .map(Entry::name)
        .filter(old -> !old.equals(name));
  }

  private Entry either() {
    return ours != null ? ours : requireNonNull(theirs);
  }
}

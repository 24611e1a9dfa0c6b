package io.moraine.core.merge;

import static java.util.Objects.requireNonNull;

import io.moraine.core.access.Scope;
import io.moraine.core.entry.Content;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Name;
import io.moraine.core.write.Provenance;
import io.moraine.versionstore.graph.ChangeRecord;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What happens to one entry.
 *
 * @param ours the target's version, which may be a dropped one; null if it never had the entry
 * @param theirs the source's, likewise
 * @param discarded the changes that a resolution throws away, the newest first
 */
public record MergeStep(
    @Nullable Entry ours,
    @Nullable Entry theirs,
    Action action,
    Name name,
    Next next,
    Provenance provenance,
    List<ChangeRecord> discarded) {

  /** The names are part of the API. */
  public enum Action {
    ADDED,
    TAKEN,
    REPLAYED,
    COMBINED,
    DROPPED,
    RESTORED,
    REVERTED,
    OURS,
    THEIRS,
    /** Only the change record is new; this is never shown. */
    UNCHANGED
  }

  /**
   * What the entry is to hold. Files are written only once the whole merge is known to be clean.
   */
  public record Next(boolean isLive, Supplier<Content> writer) {
    static Next of(Content content) {
      return new Next(!content.equals(Content.DROPPED), () -> content);
    }
  }

  public EntryKind kind() {
    return either().kind();
  }

  UUID id() {
    return either().id();
  }

  boolean isLive() {
    return next.isLive();
  }

  boolean wasLive() {
    return ours != null && ours.isLive();
  }

  /** Its name on the target, if it gets another. */
  public Optional<Name> previousName() {
    return Optional.ofNullable(ours)
        .filter(Entry::isLive)
        .map(Entry::name)
        .filter(old -> isLive() && !old.equals(name));
  }

  /** What comes from under a name that is out of scope seems to be new. */
  MergeStep seenIn(Scope scope) {
    return ours == null || !ours.isLive() || scope.covers(ours)
        ? this
        : new MergeStep(null, theirs, Action.ADDED, name, next, provenance, List.of());
  }

  private Entry either() {
    return ours != null ? ours : requireNonNull(theirs);
  }
}

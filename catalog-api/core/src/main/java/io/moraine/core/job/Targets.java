package io.moraine.core.job;

import static java.util.Objects.requireNonNull;

import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Keys;
import io.moraine.core.entry.Name;
import io.moraine.core.policy.Routine;
import io.moraine.core.ref.RefManager;
import io.moraine.core.revision.Revisions;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.ref.Ref;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The tables of a routine, in a fixed order: by branch, then by key. */
final class Targets {
  private final RefManager refs;
  private final Revisions revisions;

  Targets(RefManager refs, Revisions revisions) {
    this.refs = refs;
    this.revisions = revisions;
  }

  /** The first one after the last, which need not exist any more. */
  Optional<Target> next(Routine.OfTables routine, @Nullable Target last) {
    Optional<Target> onSameBranch =
        Optional.ofNullable(last)
            .flatMap(target -> refs.find(target.branch()))
            .filter(ref -> ref.kind() == Ref.Kind.BRANCH)
            .flatMap(branch -> first(routine, branch, after(requireNonNull(last).table())));
    return onSameBranch.or(
        () ->
            refs.branches(routine.branches(), last == null ? "" : last.branch())
                .flatMap(branch -> first(routine, branch, Bytes.EMPTY).stream())
                .findFirst());
  }

  private Optional<Target> first(Routine.OfTables routine, Ref branch, Bytes from) {
    return revisions
        .head(branch)
        .descendants(Name.TOP, from)
        .filter(entry -> entry.kind() == EntryKind.TABLE)
        .filter(entry -> routine.tables().matches(entry.name().toString()))
        .findFirst()
        .map(entry -> new Target(branch.name().value(), entry.name()));
  }

  private static Bytes after(Name table) {
    return Keys.ofName(EntryKind.TABLE, table).successor();
  }
}

package io.moraine.core.ref;

import static java.util.Objects.requireNonNull;

import io.moraine.core.access.Access;
import io.moraine.core.access.Privilege;
import io.moraine.core.access.Scope;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.error.Limit;
import io.moraine.core.error.Limits;
import io.moraine.core.revision.Glob;
import io.moraine.core.revision.Paging;
import io.moraine.core.revision.RefScans;
import io.moraine.core.revision.Revision;
import io.moraine.core.revision.Revisions;
import io.moraine.core.revision.Search;
import io.moraine.core.revision.Sight;
import io.moraine.core.revision.Sights;
import io.moraine.core.write.BranchGate;
import io.moraine.core.write.Caller;
import io.moraine.core.write.Clearance;
import io.moraine.core.write.Move;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.ref.Ref;
import io.moraine.versionstore.ref.RefMove;
import io.moraine.versionstore.ref.RefName;
import io.moraine.versionstore.ref.Refs;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Branches and tags. */
public final class RefManager {

  private static final int MAX_ATTEMPTS = 1000;

  private final Refs refs;
  private final Revisions revisions;
  private final BranchGate gate;
  private final Limits limits;

  public RefManager(Refs refs, Revisions revisions, BranchGate gate, Limits limits) {
    this.refs = refs;
    this.revisions = revisions;
    this.gate = gate;
    this.limits = limits;
  }

  public Optional<Ref> find(String name) {
    return RefName.isValid(name) ? refs.find(new RefName(name)) : Optional.empty();
  }

  /** Whether any branch or tag matches, also one that was deleted. */
  public boolean everMatched(Glob pattern) {
    return Stream.concat(refs.all().map(Ref::name), refs.everDeleted())
        .anyMatch(name -> pattern.matches(name.value()));
  }

  /** The branches that match a pattern and sort after a name, in that order. */
  public Stream<Ref> branches(Glob pattern, String after) {
    return RefScans.matching(refs, pattern, after).filter(ref -> ref.kind() == Ref.Kind.BRANCH);
  }

  public Ref get(Access access, String name) {
    if (access.scope(Privilege.READ, name).isEmpty()
        && (!RefName.isValid(name) || Revisions.couldBeCommitId(name))) {
      // Clients ask this of any revision, to find out whether it is a ref.
      throw new CatalogException(
          ErrorCode.REF_NOT_FOUND,
          "There is no branch or tag '%s' that %s may read".formatted(name, access.principal()));
    }
    access.requireSome(Privilege.READ, name);
    return revisions.requireRef(name);
  }

  /** Those on which the caller has a grant. */
  public Paging.Result<Ref> list(Access access, Set<Ref.Kind> kinds, String prefix, Paging paging) {
    return list(access, kinds, prefix, Search.ANY, paging);
  }

  public Paging.Result<Ref> list(
      Access access, Set<Ref.Kind> kinds, String prefix, Search search, Paging paging) {
    requireSomeGrant(access);
    String from = paging.position(Decoder::text).orElse("");
    Stream<Ref> all =
        Stream.concat(
            find(from).filter(ref -> from.startsWith(prefix)).stream(),
            RefScans.startingWith(refs, prefix, from));
    return paging.search(
        all.filter(ref -> kinds.contains(ref.kind()) && mayRead(access, ref.name())),
        ref -> search.finds(ref.name().value()),
        ref -> new Encoder().text(ref.name().value()));
  }

  /** The move that deleted each name that is not in use now, in the order of names. */
  public Paging.Result<RefMove> listDeleted(Access access, Search search, Paging paging) {
    requireSomeGrant(access);
    Paging.Result<RefName> names =
        paging.search(
            refs.everDeleted(paging.position(Decoder::text).orElse(""))
                .filter(name -> mayRead(access, name)),
            name -> search.finds(name.value()),
            name -> new Encoder().text(name.value()));
    return new Paging.Result<>(
        names.items().stream()
            .flatMap(name -> refs.lastMove(name, Long.MAX_VALUE).stream())
            .filter(move -> move.after() == null)
            .toList(),
        names.nextToken());
  }

  private static void requireSomeGrant(Access access) {
    if (access.grants().isEmpty()) {
      throw access.denial("a grant of read on any ref");
    }
  }

  private static boolean mayRead(Access access, RefName name) {
    return !access.scope(Privilege.READ, name.value()).isEmpty();
  }

  public Paging.Result<RefMove> reflog(Access access, String name, Paging paging) {
    access.requireSome(Privilege.READ, name);
    if (!RefName.isValid(name) || refs.lastMove(new RefName(name), Long.MAX_VALUE).isEmpty()) {
      throw revisions.notFound("branch or tag", name);
    }
    List<Long> from =
        paging
            .position(in -> List.of(in.number(), in.number()))
            .orElse(List.of(Long.MAX_VALUE, Long.MAX_VALUE));
    List<RefMove> moves = refs.log(new RefName(name), from.get(0), from.get(1), paging.limit() + 1);
    return paging
        .take(
            moves.stream(), move -> new Encoder().number(move.timeMillis()).number(move.sequence()))
        .map(move -> shown(access.scope(Privilege.READ, name), move));
  }

  /** The move to a new commit repeats the first line of its message. */
  private RefMove shown(Scope scope, RefMove move) {
    boolean isCommit =
        move.operation() == RefMove.Operation.COMMIT || move.operation() == RefMove.Operation.MERGE;
    if (scope.isAll() || !isCommit) {
      return move;
    }
    Hash commit = requireNonNull(move.after());
    return !revisions.fence().isExpired(commit)
            && revisions.sights().isOpen(scope, revisions.commit(commit))
        ? move
        : new RefMove(
            move.name(),
            move.timeMillis(),
            move.sequence(),
            move.kind(),
            move.operation(),
            move.before(),
            move.after(),
            move.author(),
            Sights.HIDDEN_MESSAGE);
  }

  public Ref create(Ref.Kind kind, String name, String from, Caller caller) {
    return create(kind, name, from, () -> revisions.sights().look(caller.access(), from), caller);
  }

  /** The same at a revision that the caller resolves, and that the reflog calls {@code from}. */
  public Ref create(
      Ref.Kind kind, String name, String from, Supplier<Sight> resolver, Caller caller) {
    limits.checkBytes(Limit.NAME_BYTES, name, "The name's size");
    RefName refName;
    try {
      refName = new RefName(name);
    } catch (IllegalArgumentException e) {
      throw CatalogException.because(ErrorCode.INVALID_REQUEST, e);
    }
    gate.authorize(name, Move.CREATE, caller);
    Sight start = resolver.get();
    revisions.sights().requireNothingGained(start, name, null);
    return create(kind, refName, start.revision(), "Create from " + from, caller);
  }

  /** Brings back a deleted ref of one of these kinds, at the commit that it last had. */
  public Ref restore(Set<Ref.Kind> kinds, String name, Caller caller) {
    gate.authorize(name, Move.CREATE, caller);
    RefMove last = reflog(caller.access(), name, new Paging(1, null)).items().get(0);
    if (last.after() != null) {
      throw new CatalogException(
              ErrorCode.REF_EXISTS, "A %s named '%s' exists".formatted(last.kind(), name))
          .withHint("`moraine reflog` shows where an earlier one of that name was.");
    } else if (!kinds.contains(last.kind())) {
      throw new CatalogException(
              ErrorCode.REF_NOT_FOUND,
              "'%s' was a %s, not a %s".formatted(name, last.kind(), kinds.iterator().next()))
          .withHint("`moraine %s --restore` brings it back.".formatted(last.kind()));
    }
    Instant deleted = Instant.ofEpochMilli(last.timeMillis()).truncatedTo(ChronoUnit.SECONDS);
    try {
      Revision start =
          new Revision(revisions.lake(requireNonNull(last.before())), Optional.empty());
      return create(last.kind(), last.name(), start, "Restore as it was before " + deleted, caller);
    } catch (CatalogException e) {
      if (e.code() != ErrorCode.PAST_RETENTION) {
        throw e;
      }
      throw new CatalogException(
              e.code(),
              "The %s %s was deleted at %s, and is past retention: garbage collection has released its files"
                  .formatted(last.kind(), name, deleted))
          .withHint("To keep deleted refs for longer, raise `retain` in the policy.");
    }
  }

  private Ref create(
      Ref.Kind kind, RefName refName, Revision start, String message, Caller caller) {
    String name = refName.value();
    return gate.pass(
        refName,
        () ->
            untilDone(
                name,
                () -> {
                  Optional<Ref> taken = refs.find(refName);
                  if (taken.isPresent()) {
                    throw new CatalogException(
                        ErrorCode.REF_EXISTS,
                        "A %s named '%s' already exists".formatted(taken.get().kind(), name));
                  }
                  Clearance leave = gate.clearCreation(refName, start, caller);
                  return revisions
                      .fence()
                      .guarding(leave.guarding(refs), start.commit().id())
                      .create(refName, kind, start.commit().id(), leave.describe(caller, message));
                }));
  }

  /** Deletes a ref of one of these kinds, and returns it as it last stood. */
  public Ref delete(Set<Ref.Kind> kinds, String name, @Nullable String expected, Caller caller) {
    caller.access().requireSome(Privilege.WRITE, name);
    return gate.pass(
        revisions.requireRef(name).name(),
        () ->
            untilDone(
                name,
                () -> {
                  Ref ref = revisions.requireRef(name);
                  Clearance leave = gate.clear(ref.name(), Move.DELETE, caller);
                  if (!kinds.contains(ref.kind())) {
                    throw new CatalogException(
                        ErrorCode.REF_NOT_FOUND,
                        "'%s' is a %s, not a %s"
                            .formatted(name, ref.kind(), kinds.iterator().next()));
                  }
                  ExpectedCommit.check(name, ref.commit(), expected);
                  String message = "Delete %s %s".formatted(ref.kind(), name);
                  return leave
                      .guarding(refs)
                      .delete(ref, leave.describe(caller, message))
                      .map(move -> ref);
                }));
  }

  public RefMove reset(String branch, String to, @Nullable String expected, Caller caller) {
    caller.access().requireSome(Privilege.WRITE, branch);
    revisions.requireBranch(branch);
    Sight goal = revisions.sights().look(caller.access(), to);
    return move(() -> revisions.requireBranch(branch), goal, to, expected, caller);
  }

  /** Resets a branch, or moves a tag in one step. The reflog calls the goal {@code to}. */
  public RefMove assign(String name, Sight goal, String to, String expected, Caller caller) {
    caller.access().requireSome(Privilege.WRITE, name);
    return move(() -> revisions.requireRef(name), goal, to, expected, caller);
  }

  private RefMove move(
      Supplier<Ref> current, Sight goal, String to, @Nullable String expected, Caller caller) {
    RefName name = current.get().name();
    Hash commit = goal.commit().id();
    return gate.pass(
        name,
        () ->
            untilDone(
                name.value(),
                () -> {
                  Ref ref = current.get();
                  ExpectedCommit.check(name.value(), ref.commit(), expected);
                  Clearance leave = gate.clear(name, Move.RESET, caller);
                  revisions.sights().requireNothingGained(goal, name.value(), ref.commit());
                  return revisions
                      .fence()
                      .guarding(leave.guarding(refs), commit)
                      .reset(ref, commit, leave.describe(caller, "Reset to " + to));
                }));
  }

  /** A move loses when a commit lands between its read of the ref and its write. */
  static <T> T untilDone(String name, Supplier<Optional<T>> move) {
    return Stream.generate(move)
        .limit(MAX_ATTEMPTS)
        .flatMap(Optional::stream)
        .findFirst()
        .orElseThrow(
            () ->
                new CatalogException(ErrorCode.BUSY, "%s keeps moving".formatted(name))
                    .withHint("Nothing was applied. Try again."));
  }
}

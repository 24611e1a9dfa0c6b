package io.moraine.core.write;

import io.moraine.core.access.Access;
import io.moraine.core.access.Grant;
import io.moraine.core.access.Privilege;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.error.Limit;
import io.moraine.core.error.Limits;
import io.moraine.core.policy.Policies;
import io.moraine.core.policy.Protection;
import io.moraine.core.revision.Births;
import io.moraine.core.revision.Glob;
import io.moraine.core.revision.Revision;
import io.moraine.versionstore.VersionStore;
import io.moraine.versionstore.ref.RefName;
import io.moraine.versionstore.ref.Refs;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** The one gate that every move of a ref passes, before anything of it is applied. */
public final class BranchGate {
  private final RefName defaultBranch;
  private final Limits limits;
  private final Policies policies;
  private final Refs refs;
  private final Births births;
  private final Activity activity;
  private final ConcurrentMap<RefName, Integer> writers = new ConcurrentHashMap<>();

  public BranchGate(
      VersionStore store, Births births, Policies policies, Limits limits, Activity activity) {
    this.defaultBranch = store.identity().defaultBranch();
    this.refs = store.refs();
    this.births = births;
    this.activity = activity;
    this.policies = policies;
    this.limits = limits;
  }

  /** Allows one try at a move under the current policy, or refuses it. */
  public Clearance clear(RefName ref, Move move, Caller caller) {
    authorize(ref.value(), move, caller);
    if (move == Move.DELETE && ref.equals(defaultBranch)) {
      throw new CatalogException(
          ErrorCode.DEFAULT_BRANCH, "%s is the default branch".formatted(ref));
    }
    return clear(ref, move, caller, policies.current());
  }

  /** A protected name must not start at a state that could not have been merged into it. */
  public Clearance clearCreation(RefName ref, Revision from, Caller caller) {
    authorize(ref.value(), Move.CREATE, caller);
    Policies.Version version = policies.current();
    Protection wanted = version.policy().protectionOf(ref.value());
    boolean isSound =
        from.commit().parents().isEmpty()
            || from.ref()
                .filter(start -> version.policy().protectionOf(start.name().value()).covers(wanted))
                .isPresent();
    return isSound
        ? new Clearance(version, wanted, null)
        : clear(ref, Move.CREATE, caller, version);
  }

  /** Denies a caller who may make no such move on this ref, whatever it would change. */
  public void authorize(String ref, Move move, Caller caller) {
    Access access = caller.access();
    if (caller.override() != null) {
      access.require(Privilege.ADMIN, ref, Name.TOP);
    }
    // A plan is held against the grants once it is known.
    access.requireSome(move == Move.PUBLISH ? Privilege.READ : Privilege.WRITE, ref);
    if ((move == Move.RESET || move == Move.DELETE)
        && !access.scope(Privilege.WRITE, ref).isAll()
        && !isOwn(ref, access)) {
      throw access.denial(
          "the grant %s, which it takes for a ref that is protected or that someone else created"
              .formatted(new Grant(Privilege.WRITE, new Glob(ref), Name.TOP)));
    }
  }

  /** Whether the caller created a ref that is not protected, and may still write on it. */
  public boolean isOwn(String ref, Access access) {
    return access.principal() != null
        && RefName.isValid(ref)
        && !ref.equals(defaultBranch.value())
        && !access.scope(Privilege.WRITE, ref).isEmpty()
        && !policies.current().policy().protectionOf(ref).isProtected()
        && refs.find(new RefName(ref))
            .filter(found -> births.of(found).author().equals(access.principal()))
            .isPresent();
  }

  /** Whether an engine may commit to a branch, as far as the policy goes. */
  public boolean allowsDirectWrites(String branch) {
    return policies.current().policy().protectionOf(branch).allowsDirectWrites();
  }

  private static Clearance clear(RefName ref, Move move, Caller caller, Policies.Version version) {
    Protection protection = version.policy().protectionOf(ref.value());
    boolean isAllowed =
        switch (move) {
          case PUBLISH, UPKEEP -> true;
          case WRITE -> protection.allowsDirectWrites();
          case RESET, CREATE, DELETE -> !protection.isProtected();
        };
    if (!isAllowed && caller.override() == null) {
      throw refusal(ref, move);
    }
    return new Clearance(version, protection, isAllowed ? null : caller.override());
  }

  private static CatalogException refusal(RefName ref, Move move) {
    BiFunction<String, String, CatalogException> because =
        (rule, hint) ->
            new CatalogException(
                    ErrorCode.BRANCH_PROTECTED, "%s is protected: %s".formatted(ref, rule))
                .withHint(hint);
    return switch (move) {
      case RESET ->
          because.apply(
              "it cannot be reset or rebased",
              "Undo with `moraine revert` or `moraine restore`, which are checked.");
      case DELETE ->
          because.apply(
              "it cannot be deleted",
              "Change the policy first, or state a reason with --override.");
      case CREATE ->
          because.apply(
              "it can start only at the head of a branch that is as protected",
              "Start it at the catalog's first commit and merge into it, or state a reason with"
                  + " --override.");
      case WRITE, PUBLISH, UPKEEP ->
          because.apply("only merges move it", "Write on a branch of your own, and merge that.");
    };
  }

  /** Runs a move, unless too many wait for the ref already. */
  public <T> T pass(RefName ref, Supplier<T> move) {
    int waiting = writers.merge(ref, 1, Integer::sum);
    activity.addWriters(1);
    try {
      if (waiting > limits.of(Limit.BRANCH_QUEUE)) {
        throw limits
            .exceeded(Limit.BRANCH_QUEUE, "%d writers are waiting for %s".formatted(waiting, ref))
            .withCode(ErrorCode.BUSY)
            .withHint("Nothing was applied. Try again in a moment.");
      }
      return move.get();
    } finally {
      activity.addWriters(-1);
      writers.computeIfPresent(ref, (name, count) -> count == 1 ? null : count - 1);
    }
  }
}

package io.moraine.core.ref;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.error.Limit;
import io.moraine.core.error.Limits;
import io.moraine.core.revision.Paging;
import io.moraine.core.revision.Revision;
import io.moraine.core.revision.Revisions;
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
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Branches and tags. */
public final class RefManager {
  private static final int SCAN_PAGE = 256;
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

  public Paging.Result<Ref> list(Set<Ref.Kind> kinds, String prefix, Paging paging) {
    Stream<Ref> all =
        Stream.iterate(
                refs.list(prefix, paging.position(Decoder::text).orElse(""), SCAN_PAGE),
                page -> !page.isEmpty(),
                page -> refs.list(prefix, page.get(page.size() - 1).name().value(), SCAN_PAGE))
            .flatMap(List::stream);
    List<Ref> found =
        all.filter(ref -> kinds.contains(ref.kind())).limit(paging.limit() + 1L).toList();
    if (found.size() <= paging.limit()) {
      return new Paging.Result<>(found, null);
    }
    String last = found.get(paging.limit() - 1).name().value();
    return new Paging.Result<>(
        found.subList(0, paging.limit()), Paging.tokenOf(new Encoder().text(last)));
  }

  public Paging.Result<RefMove> reflog(String name, Paging paging) {
    if (!RefName.isValid(name) || refs.lastMove(new RefName(name), Long.MAX_VALUE).isEmpty()) {
      throw revisions.notFound("branch or tag", name);
    }
    List<Long> from =
        paging
            .position(in -> List.of(in.number(), in.number()))
            .orElse(List.of(Long.MAX_VALUE, Long.MAX_VALUE));
    List<RefMove> moves = refs.log(new RefName(name), from.get(0), from.get(1), paging.limit() + 1);
    return paging.take(
        moves.stream(), move -> new Encoder().number(move.timeMillis()).number(move.sequence()));
  }

  public Ref create(Ref.Kind kind, String name, String from, Caller caller) {
    limits.checkBytes(Limit.NAME_BYTES, name, "The name's size");
    RefName refName;
    try {
      refName = new RefName(name);
    } catch (IllegalArgumentException e) {
      throw CatalogException.because(ErrorCode.INVALID_REQUEST, e);
    }
    Revision start = revisions.resolve(from);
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
                      .create(
                          refName,
                          kind,
                          start.commit().id(),
                          leave.describe(caller, "Create from " + from));
                }));
  }

  /** Deletes a ref of one of these kinds, and returns it as it last stood. */
  public Ref delete(Set<Ref.Kind> kinds, String name, @Nullable String expected, Caller caller) {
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
    RefName name = revisions.requireBranch(branch).name();
    Hash commit = revisions.resolve(to).commit().id();
    return gate.pass(
        name,
        () ->
            untilDone(
                branch,
                () -> {
                  Ref ref = revisions.requireBranch(branch);
                  ExpectedCommit.check(branch, ref.commit(), expected);
                  Clearance leave = gate.clear(name, Move.RESET, caller);
                  return revisions
                      .fence()
                      .guarding(leave.guarding(refs), commit)
                      .reset(ref, commit, leave.describe(caller, "Reset to " + to));
                }));
  }

  /** A move loses when a commit lands between its read of the ref and its write. */
  private static <T> T untilDone(String name, Supplier<Optional<T>> move) {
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

package io.moraine.core.write;

import static java.util.Objects.requireNonNullElse;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.error.Limit;
import io.moraine.core.error.Limits;
import io.moraine.core.revision.Fence;
import io.moraine.core.revision.Origins;
import io.moraine.core.revision.Revisions;
import io.moraine.format.metadata.MetadataFiles;
import io.moraine.format.storage.WarehouseException;
import io.moraine.versionstore.VersionStore;
import io.moraine.versionstore.commit.CommitOutcome;
import io.moraine.versionstore.commit.CommitRequest;
import io.moraine.versionstore.commit.RecordUpdate;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.CorruptRecordException;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.Commit;
import io.moraine.versionstore.ref.Ref;
import io.moraine.versionstore.ref.RefName;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Lands drafts. When something that a draft read has moved, it is made again on the new head. */
public final class Committer {

  /** An attempt fails only because another writer succeeded. */
  private static final int MAX_ATTEMPTS = 50;

  private final VersionStore store;
  private final Revisions revisions;
  private final BranchGate gate;
  private final Receipts receipts;
  private final MetadataFiles files;
  private final Limits limits;
  private final Activity activity;
  private final KeyLocks entryLocks = new KeyLocks();

  /**
   * What an operation returned, and the commit that it made.
   *
   * @param commit empty if it changed nothing
   */
  public record Landed<R>(R result, Optional<Commit> commit) {}

  public Committer(
      VersionStore store,
      Revisions revisions,
      BranchGate gate,
      Receipts receipts,
      MetadataFiles files,
      Limits limits,
      Activity activity) {
    this.activity = activity;
    this.store = store;
    this.revisions = revisions;
    this.gate = gate;
    this.receipts = receipts;
    this.files = files;
    this.limits = limits;
  }

  /**
   * Commits an engine's operation, at most once for each idempotency key.
   *
   * @param nameKeys the names that it writes, whose other writers wait for it
   * @param operation fills a draft, and returns what a repeated request needs for its reply
   */
  public String commit(
      WriteContext context, Collection<Bytes> nameKeys, Function<Draft, String> operation) {
    return receipts.once(
        context.key(),
        receiptOf -> land(context, Move.WRITE, nameKeys, operation, receiptOf).result());
  }

  public Activity activity() {
    return activity;
  }

  /** Commits a direct write that takes no idempotency key. */
  public <R> Landed<R> write(
      WriteContext context, Collection<Bytes> nameKeys, Function<Draft, R> operation) {
    return land(context, Move.WRITE, nameKeys, operation, result -> List.of());
  }

  /**
   * Commits the catalog's own work that changes no row, and that protection therefore lets pass.
   */
  public <R> Landed<R> maintain(
      WriteContext context, Collection<Bytes> nameKeys, Function<Draft, R> operation) {
    return land(context, Move.UPKEEP, nameKeys, operation, result -> List.of());
  }

  /** Commits an operation that has its draft checked, such as a merge. */
  public <R> Landed<R> publish(
      WriteContext context, Collection<Bytes> nameKeys, Function<Draft, R> operation) {
    return land(context, Move.PUBLISH, nameKeys, operation, result -> List.of());
  }

  /** Runs an operation on a draft that is then thrown away. */
  public <R> R rehearse(WriteContext context, Move move, Function<Draft, R> operation) {
    return untilSettled(
        context,
        () -> {
          Draft draft = newDraft(context, move);
          try {
            return unlessOutdated(draft.fence(), () -> operation.apply(draft))
                .filter(result -> !isOutdated(draft.fence()));
          } finally {
            discard(draft);
          }
        });
  }

  /** Stores a draft as a commit that no branch has, and leaves it empty. */
  public Hash setAside(Draft draft, WriteContext context, Hash source) {
    draft.setProperty(Origins.PREVIEW_FOR, draft.branch().name().value());
    if (!draft.hasParent(source)) {
      draft.setProperty(Origins.PREVIEW_OF, source.toString());
    }
    CommitRequest request = draft.toRequest(context, List.of());
    Optional<Commit> preview;
    try {
      preview = store.commitDetached(draft.head().commit(), request, draft.fence().guard());
    } catch (RuntimeException e) {
      // It may have been stored, and a commit that lacks a file stops garbage collection.
      draft.clear();
      throw e;
    }
    Hash id = preview.orElseThrow(FenceRaised::new).id();
    draft.clear();
    return id;
  }

  /** Runs an operation that builds commits on {@code start} and may move the branch there. */
  public <R> R rewrite(WriteContext context, Commit start, Function<Rewrite, R> operation) {
    return untilSettled(
        context,
        () -> {
          Fence.State fence = revisions.fence().state();
          Ref branch = revisions.requireBranch(context.revision());
          Rewrite rewrite =
              new Rewrite(
                  store,
                  revisions,
                  branch,
                  start,
                  gate.clear(branch.name(), Move.RESET, context.caller()),
                  fence);
          try {
            return unlessOutdated(
                fence, () -> gate.pass(branch.name(), () -> operation.apply(rewrite)));
          } finally {
            rewrite.abandoned().forEach(this::discard);
          }
        });
  }

  /** Empty if the work failed in a way that a garbage collection beside it may have caused. */
  private <R> Optional<R> unlessOutdated(Fence.State fence, Supplier<R> work) {
    try {
      return Optional.of(work.get());
    } catch (FenceRaised e) {
      return Optional.empty();
    } catch (WarehouseException | CorruptRecordException e) {
      if (isOutdated(fence)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private boolean isOutdated(Fence.State fence) {
    return !fence.equals(revisions.fence().state());
  }

  private static <R> R untilSettled(WriteContext context, Supplier<Optional<R>> attempt) {
    for (int count = 0; count < MAX_ATTEMPTS; count++) {
      Optional<R> result = attempt.get();
      if (result.isPresent()) {
        return result.get();
      }
    }
    throw new CatalogException(
            ErrorCode.BUSY,
            "Other writers of %s got in first %d times".formatted(context.revision(), MAX_ATTEMPTS))
        .withHint("Nothing was applied. Try again.");
  }

  private <R> Landed<R> land(
      WriteContext context,
      Move move,
      Collection<Bytes> nameKeys,
      Function<Draft, R> operation,
      Function<R, List<RecordUpdate>> receiptOf) {
    limits.checkBytes(
        Limit.MESSAGE_BYTES, requireNonNullElse(context.message(), ""), "The message's size");
    gate.authorize(context.revision(), move, context.caller());
    RefName branch = revisions.requireBranch(context.revision()).name();
    Set<Bytes> contested = new HashSet<>(nameKeys);
    long start = System.nanoTime();
    Supplier<Optional<Landed<R>>> oneAttempt =
        () -> {
          Draft draft = newDraft(context, move);
          Optional<Landed<R>> landed =
              attempt(
                  draft,
                  context,
                  move == Move.PUBLISH ? operation : authorized(operation, context),
                  receiptOf);
          if (landed.isEmpty()) {
            activity.retried();
          } else if (landed.get().commit().isPresent()) {
            activity.committed(move, Duration.ofNanos(System.nanoTime() - start));
          }
          if (landed.isEmpty() && move == Move.PUBLISH) {
            // It is too slow to win a race, so the writers of all that it read wait next time.
            contested.addAll(draft.keysRead());
          }
          return landed;
        };
    Supplier<Stream<Bytes>> lockKeys =
        () -> contested.stream().map(key -> new Encoder().text(branch.value()).raw(key).toBytes());
    return gate.pass(
        branch, () -> untilSettled(context, () -> entryLocks.holding(lockKeys.get(), oneAttempt)));
  }

  /** Operations deny the names that they are given. This holds for whatever else they change. */
  private static <R> Function<Draft, R> authorized(
      Function<Draft, R> operation, WriteContext context) {
    return draft -> {
      R result = operation.apply(draft);
      context.requireWriteOfAll(draft);
      return result;
    };
  }

  private <R> Optional<Landed<R>> attempt(
      Draft draft,
      WriteContext context,
      Function<Draft, R> operation,
      Function<R, List<RecordUpdate>> receiptOf) {
    R result;
    CommitRequest request;
    try {
      Optional<R> planned = unlessOutdated(draft.fence(), () -> operation.apply(draft));
      // A conflict or a failed check may be about files that a collection took away just now.
      if (planned.isEmpty() || (draft.isEmpty() && isOutdated(draft.fence()))) {
        discard(draft);
        return Optional.empty();
      }
      result = planned.get();
      request = draft.toRequest(context, receiptOf.apply(result));
    } catch (RuntimeException e) {
      discard(draft);
      if (CatalogException.from(e).code() == ErrorCode.COMMIT_CONFLICT) {
        activity.commitConflicted();
      }
      throw e;
    }
    if (draft.isEmpty()) {
      discard(draft);
      if (!request.records().isEmpty() && !store.updateRecords(request.records())) {
        throw new ReceiptExists();
      }
      return Optional.of(new Landed<>(result, Optional.empty()));
    }
    // If this throws, the commit may have landed, so its files must stay.
    CommitOutcome outcome = store.commit(draft.branch().name(), request);
    if (outcome instanceof CommitOutcome.Committed committed) {
      return Optional.of(new Landed<>(result, Optional.of(committed.commit())));
    }
    discard(draft);
    IdempotencyKey key = context.key();
    if (key != null && outcome.equals(new CommitOutcome.RecordChanged(Receipts.recordKey(key)))) {
      throw new ReceiptExists();
    }
    return Optional.empty();
  }

  private Draft newDraft(WriteContext context, Move move) {
    Fence.State fence = revisions.fence().state();
    Ref branch = revisions.requireBranch(context.revision());
    Clearance clearance = gate.clear(branch.name(), move, context.caller());
    Draft draft = new Draft(branch, revisions.head(branch), clearance, fence);
    if (clearance.override() != null) {
      draft.setProperty(Clearance.OVERRIDE_PROPERTY, clearance.override());
    }
    return draft;
  }

  private void discard(Draft draft) {
    files.discard(draft.writtenFiles());
  }
}

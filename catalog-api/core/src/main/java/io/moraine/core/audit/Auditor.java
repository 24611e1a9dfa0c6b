package io.moraine.core.audit;

import static java.util.Objects.requireNonNull;

import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Keys;
import io.moraine.core.entry.Name;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.error.Limit;
import io.moraine.core.error.Limits;
import io.moraine.core.policy.Check;
import io.moraine.core.policy.Policies;
import io.moraine.core.revision.Revisions;
import io.moraine.core.write.Clearance;
import io.moraine.core.write.Committer;
import io.moraine.core.write.Draft;
import io.moraine.core.write.WriteContext;
import io.moraine.format.check.Budget;
import io.moraine.format.metadata.MetadataFiles;
import io.moraine.format.storage.TableFiles;
import io.moraine.versionstore.VersionStore;
import io.moraine.versionstore.commit.RecordUpdate;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Hash;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Decides whether a draft may be published. It looks at the draft itself, and whatever it reads
 * becomes a precondition, so the built-in checks hold for the very state that lands.
 */
public final class Auditor {
  /** The commit property that sums up the checks. */
  public static final String CHECKS_PROPERTY = "checks";

  private final Revisions revisions;
  private final Committer committer;
  private final Policies policies;
  private final Reports reports;
  private final MetadataFiles files;
  private final Passes passes;
  private final TableFiles io;
  private final Limits limits;
  private final Clock clock;
  private final Semaphore running;

  /** What the draft is for. */
  public enum Aim {
    PUBLISH,
    /** It becomes a preview whatever the checks say. */
    PREVIEW
  }

  public Auditor(
      VersionStore store,
      Revisions revisions,
      Committer committer,
      Policies policies,
      Reports reports,
      MetadataFiles files,
      TableFiles io,
      Limits limits,
      Clock clock) {
    this.revisions = revisions;
    this.committer = committer;
    this.policies = policies;
    this.reports = reports;
    this.files = files;
    this.passes = new Passes(store, files);
    this.io = io;
    this.limits = limits;
    this.clock = clock;
    this.running = new Semaphore(limits.of(Limit.CHECK_RUNS), true);
  }

  /** These names, and those of the tables that their checks also read. Writers of all must wait. */
  public Collection<Bytes> withInputs(Collection<Bytes> nameKeys, String branch) {
    Set<Bytes> all = new HashSet<>(nameKeys);
    for (Check check : policies.current().policy().protectionOf(branch).checks()) {
      if (check instanceof Check.BuiltIn builtIn && builtIn.parent() != null) {
        Bytes parent = Keys.ofName(EntryKind.TABLE, builtIn.parent());
        List<Bytes> children =
            Candidate.tables(
                    Candidate.near(revisions.lake(branch), builtIn.table()), builtIn.table())
                .map(name -> Keys.ofName(EntryKind.TABLE, name))
                .toList();
        if (nameKeys.contains(parent)) {
          all.addAll(children);
        } else if (!Collections.disjoint(Set.copyOf(nameKeys), children)) {
          all.add(parent);
        }
      }
    }
    return all;
  }

  /**
   * The updates that remove what audits remember of previews and metadata files that are past
   * retention.
   */
  public Stream<RecordUpdate> expiredRecords(Predicate<String> isRetained) {
    return Stream.concat(reports.expiredRecords(), passes.expiredRecords(isRetained));
  }

  /** A draft that is refused becomes a preview, and is left with nothing to land. */
  public Verdict examine(Draft draft, Proposal proposal, WriteContext context, Aim aim) {
    Candidate candidate = new Candidate(draft);
    var builtIn = new BuiltInChecks(draft, candidate, proposal.source(), passes, io);
    List<Result> results = run(draft, proposal, candidate, builtIn);
    String override = context.caller().override();
    boolean isOverridden =
        aim == Aim.PUBLISH && override != null && results.stream().anyMatch(Result::blocks);
    Verdict verdict = new Verdict(results, isOverridden, null);
    if (aim == Aim.PREVIEW || verdict.refuses()) {
      Hash preview = committer.setAside(draft, context, proposal.source());
      reports.addPreview(preview, proposal, draft.branch(), draft.clearance().policy());
      builtIn.rememberPreviewed();
      return new Verdict(results, false, preview);
    }
    draft.setProperty(CHECKS_PROPERTY, verdict.summary());
    if (isOverridden) {
      draft.setProperty(Clearance.OVERRIDE_PROPERTY, requireNonNull(override));
    }
    return verdict;
  }

  private List<Result> run(
      Draft draft, Proposal proposal, Candidate candidate, BuiltInChecks builtIn) {
    List<Check> checks = draft.clearance().protection().checks();
    if (candidate.changesNothing()) {
      return checks.stream()
          .map(check -> Result.notRun(check, Result.Status.SKIPPED, null, "No table changed"))
          .toList();
    }
    Map<Check.BuiltIn, List<Name>> tables = new HashMap<>();
    for (Check check : checks) {
      if (check instanceof Check.BuiltIn one) {
        tables.put(one, builtIn.tablesOf(one));
      }
    }
    // A merge that has no rows to read does not queue behind those that have.
    boolean needsTurn = !tables.values().stream().allMatch(List::isEmpty);
    Duration allowed = Duration.ofSeconds(limits.of(Limit.CHECK_SECONDS));
    if (needsTurn) {
      awaitTurn(allowed);
    }
    try {
      var budget =
          new Budget(
              clock,
              clock.instant().plus(allowed),
              Limit.CHECK_SECONDS.setting(),
              limits.of(Limit.CHECK_MEMORY_BYTES));
      var drift = new Drift(revisions, files, candidate);
      List<Result> results = new ArrayList<>();
      for (Check check : checks) {
        results.addAll(
            check instanceof Check.BuiltIn one
                ? builtIn.run(one, requireNonNull(tables.get(one)), budget)
                : List.of(reports.take((Check.Reported) check, proposal, draft, drift)));
      }
      return results;
    } finally {
      if (needsTurn) {
        running.release();
      }
    }
  }

  private void awaitTurn(Duration patience) {
    try {
      if (running.tryAcquire(patience.toSeconds(), TimeUnit.SECONDS)) {
        return;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw limits
        .exceeded(
            Limit.CHECK_RUNS,
            "The checks of other merges kept running for %d s".formatted(patience.toSeconds()))
        .withCode(ErrorCode.BUSY)
        .withHint("Nothing was applied. Try again in a moment.");
  }
}

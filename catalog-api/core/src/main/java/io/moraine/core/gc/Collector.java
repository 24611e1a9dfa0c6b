package io.moraine.core.gc;

import static java.util.Objects.requireNonNullElse;

import io.moraine.core.audit.Auditor;
import io.moraine.core.entry.Content;
import io.moraine.core.entry.Entry;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.revision.Fence;
import io.moraine.core.table.FieldIds;
import io.moraine.format.upkeep.JobMonitor;
import io.moraine.versionstore.VersionStore;
import io.moraine.versionstore.commit.RecordUpdate;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.ChangeRecord;
import io.moraine.versionstore.graph.Commit;
import io.moraine.versionstore.storage.Scans;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Deletes what no retained commit needs, while writers run. Nothing is deleted before the fence has
 * made it unusable, so a run can end at any point, and the next one goes on from there.
 */
public final class Collector {
  /** Checking a commit's files opens its manifests, so that is done only for a time. */
  private static final Duration WARY_AFTER_SWEEP = Duration.ofHours(1);

  /**
   * After a shorter grace period, commits are checked until a write that lost files would be this
   * old.
   */
  private static final Duration LONGEST_CHECKED_WRITE = Duration.ofDays(1);

  private final Surveys surveys;
  private final VersionStore store;
  private final Fence fence;
  private final WarehouseClaim claim;
  private final Auditor auditor;
  private final FieldIds fieldIds;
  private final Clock clock;

  public Collector(Surveys surveys, Auditor auditor, FieldIds fieldIds, Clock clock) {
    this.surveys = surveys;
    this.store = surveys.store;
    this.fence = surveys.revisions.fence();
    this.claim = new WarehouseClaim(store, surveys.warehouse);
    this.auditor = auditor;
    this.fieldIds = fieldIds;
    this.clock = clock;
    if (!store.isShared() && fence.state().sweepingBeforeMillis() != null) {
      // That sweep ended with its process.
      endSweep(store);
    }
  }

  /**
   * To be called now and then where servers share a store. A sweep whose server has died keeps
   * commits from bringing in old files until this ends it.
   */
  public void endAbandonedSweep() {
    if (fence.state().sweepingBeforeMillis() != null) {
      surveys.ifIdle(this::finishAbandonedSweep);
    }
  }

  private void finishAbandonedSweep(VersionStore writable) {
    Long cutoff = fence.state().sweepingBeforeMillis();
    if (cutoff != null) {
      // A restored backup may have been taken in the middle of its original's sweep.
      if (claim.holds()) {
        new DoomedFiles(writable).delete(surveys.warehouse.folder(), cutoff);
      }
      endSweep(writable);
    }
  }

  private void endSweep(VersionStore writable) {
    new DoomedFiles(writable).forget();
    new Fence(writable).raise(clock.millis() + WARY_AFTER_SWEEP.toMillis(), null);
  }

  public GcReport collect(GcOptions options, JobMonitor monitor) {
    return surveys.run(
        monitor,
        Collector::abort,
        survey -> {
          if (!options.takeOver()) {
            claim.require();
          }
          long now = clock.millis();
          Roots roots = new Roots(store, fence, survey.memory(), options.retention(), now);
          long cutoff = GcOptions.before(now, options.grace());
          return options.dryRun()
              ? rehearse(survey, roots, cutoff)
              : run(survey, roots, cutoff, options);
        });
  }

  private GcReport rehearse(Surveys.Survey survey, Roots roots, long cutoff) {
    CommitSurvey retained = survey.commits();
    keepMergeInputs(roots.forEach(retained::keep), retained);
    long expiring = unexpiredBut(retained::has).count();
    FileSweep files = select(survey, cutoff);
    return report(survey, files, expiring, new StoreSweep(survey).count());
  }

  private GcReport run(Surveys.Survey survey, Roots roots, long cutoff, GcOptions options) {
    finishAbandonedSweep(survey.store());
    long expired = expireCommits(survey, roots);
    expireVersions(survey);
    FileSweep files;
    try {
      files = select(survey, cutoff);
    } catch (CatalogException e) {
      throw e.withHint(
          "No file was deleted; commits that passed retention: %d. %s"
              .formatted(expired, requireNonNullElse(e.hint(), "")));
    }
    // A copy that turns out to be damaged must not take the warehouse from a healthy original.
    if (options.takeOver()) {
      claim.takeOver();
    }
    remove(
        survey,
        auditor.expiredRecords(
            location -> survey.commits().hasMetadata(Hash.of(Bytes.utf8(location)))));
    if (files.freed().files() > 0) {
      files = deleteFiles(survey, cutoff, files.freed().files());
    }
    return report(survey, files, expired, new StoreSweep(survey).delete());
  }

  /**
   * Afterwards the survey has every commit that is not expired, and later ones can build only on
   * those.
   */
  private long expireCommits(Surveys.Survey survey, Roots roots) {
    CommitSurvey retained = survey.commits();
    // This also settles whatever an earlier run left half done.
    Fence.State run = survey.fence().raise();
    Fingerprints.View wanted = survey.memory().newView();
    roots.forEach(
        (holder, commit) -> {
          survey.monitor().advance("Finding what to keep", 0, JobMonitor.UNKNOWN);
          wanted.add(commit.bytes());
        });
    if (Scans.inBatches(
            unexpiredBut(commit -> wanted.has(commit.bytes())),
            commits -> survey.fence().condemn(commits, run))
        > 0) {
      survey.fence().raise();
    }
    // A ref that was put on a condemned commit is either found now, or has reprieved it.
    List<Roots.Line> lines = roots.forEach(retained::keep);
    long expired = survey.fence().expireCondemned(run, retained::has);
    if (expired > 0) {
      survey.fence().raise();
    }
    keepMergeInputs(lines, retained);
    retained.keepAll();
    return expired;
  }

  /** A merge opens versions of expired commits too. One that lands before this ends is surveyed. */
  private void expireVersions(Surveys.Survey survey) {
    CommitSurvey retained = survey.commits();
    Stream<UUID> unneeded =
        store
            .history()
            .allChanges()
            .filter(
                change -> {
                  survey.monitor().advance("Releasing old versions", 0, JobMonitor.UNKNOWN);
                  return !retained.has(change.id())
                      && Entry.decode(change.change().value()).content() instanceof Content.Metadata
                      && !fence.isExpired(change.id())
                      && fence.isExpired(change.commit());
                })
            .map(ChangeRecord::id);
    if (Scans.inBatches(unneeded, survey.fence()::expireVersions) > 0) {
      survey.fence().raise();
      retained.keepAll();
    }
  }

  private void keepMergeInputs(List<Roots.Line> lines, CommitSurvey retained) {
    new MergeInputs(store.history(), surveys.revisions, retained).keep(lines);
  }

  /** The versions are older than the listing, so it must have all their files. */
  private FileSweep select(Surveys.Survey survey, long cutoff) {
    survey.files().list();
    survey.files().mark(survey.commits().takeVersions(), FileSurvey.Demand.LISTED);
    markTwins(survey);
    return FileSweep.count(survey.files(), cutoff, survey.monitor());
  }

  private FileSweep deleteFiles(Surveys.Survey survey, long cutoff, long selected) {
    // From here on, no commit lands with a file that is old enough to be deleted and not marked.
    Fence.State sweeping = survey.fence().raise(cutoff + LONGEST_CHECKED_WRITE.toMillis(), cutoff);
    try {
      survey.commits().keepAll();
      survey.files().mark(survey.commits().takeVersions(), FileSurvey.Demand.NOTHING);
      remove(
          survey,
          fieldIds
              .twins()
              .filter(twin -> !survey.commits().hasMetadata(twin.original()))
              .map(FieldIds.Twin::removal));
      // Twins that came since the selection. One that comes from now on is too young to go.
      markTwins(survey);
      return FileSweep.delete(
          survey.files(),
          cutoff,
          (done, batch) -> {
            survey.monitor().advance("Deleting files", done, selected);
            claim.require();
            if (!fence.state().equals(sweeping)) {
              throw DoomedFiles.overtaken();
            }
            new DoomedFiles(survey.store()).announce(batch);
          });
    } finally {
      if (fence.state().equals(sweeping)) {
        endSweep(survey.store());
      }
    }
  }

  private void markTwins(Surveys.Survey survey) {
    fieldIds
        .twins()
        .filter(twin -> survey.commits().hasMetadata(twin.original()))
        .forEach(twin -> survey.files().markFile(twin.location()));
  }

  /** A record that was written anew meanwhile stays. */
  private static void remove(Surveys.Survey survey, Stream<RecordUpdate> removals) {
    Scans.inBatches(
        removals,
        batch -> {
          if (!survey.store().updateRecords(batch)) {
            batch.forEach(one -> survey.store().updateRecords(List.of(one)));
          }
        });
  }

  private Stream<Hash> unexpiredBut(Predicate<Hash> isKept) {
    return store
        .history()
        .allCommits()
        .map(Commit::id)
        .filter(commit -> !isKept.test(commit) && !fence.isExpired(commit));
  }

  private GcReport report(
      Surveys.Survey survey, FileSweep files, long expiredCommits, long storeObjects) {
    return new GcReport(
        files.freed(),
        files.kept(),
        files.young(),
        expiredCommits,
        storeObjects,
        files.pins(survey.commits().holders(), surveys.revisions.defaultBranch()),
        survey.files().manifestsRead());
  }

  private static void abort(String problem) {
    throw new CatalogException(
            ErrorCode.STORAGE_FAILURE,
            "Garbage collection stopped, as it cannot tell which files are in use. " + problem)
        .withHint(
            "`moraine admin verify` lists every such file. Put it back, or serve with the"
                + " --warehouse or --allow-location that holds it. Otherwise drop the table, and"
                + " let those commits pass retention.");
  }
}

package io.moraine.core.audit;

import io.moraine.core.access.Access;
import io.moraine.core.access.Privilege;
import io.moraine.core.access.Scope;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.error.Limit;
import io.moraine.core.error.Limits;
import io.moraine.core.error.Nearest;
import io.moraine.core.policy.Check;
import io.moraine.core.policy.Policies;
import io.moraine.core.revision.Revisions;
import io.moraine.core.write.Caller;
import io.moraine.core.write.Draft;
import io.moraine.format.check.Finding;
import io.moraine.versionstore.VersionStore;
import io.moraine.versionstore.commit.RecordUpdate;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.Commit;
import io.moraine.versionstore.ref.Ref;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Previews, and the results that clients report for them. Both live in the version store. */
public final class Reports {
  private static final int FORMAT_VERSION = 1;
  private static final int MAX_SAMPLES = 20;
  private static final Bytes PREVIEWS = Bytes.utf8("preview/");
  private static final Bytes RESULTS = Bytes.utf8("check-report/");

  private final VersionStore store;
  private final Revisions revisions;
  private final Policies policies;
  private final Limits limits;

  /** A result that was taken, and what it is about. */
  public record Filed(Result result, Hash preview, String branch, Hash source) {}

  /** What a client says of a check. */
  public record Report(String check, Finding finding, @Nullable String link, long millis) {}

  public Reports(VersionStore store, Revisions revisions, Policies policies, Limits limits) {
    this.store = store;
    this.revisions = revisions;
    this.policies = policies;
    this.limits = limits;
  }

  /** Takes a result for a check as it was defined when the preview was made. */
  public Filed file(String previewRevision, Report report, Caller caller) {
    Commit preview = revisions.sights().look(caller.access(), previewRevision).commit();
    Bytes stored = store.record(keyOf(preview.id()));
    if (stored == null) {
      throw CatalogException.invalid("%s is not a preview".formatted(previewRevision))
          .withHint(
              "`moraine audit SOURCE` makes one. Run the check on that commit, and report it"
                  + " there.");
    }
    Decoder in = Decoder.versioned(stored, "preview", FORMAT_VERSION);
    Hash fingerprint = in.hash();
    Hash source = in.hash();
    String branch = in.text();
    authorize(caller.access(), branch, preview);
    Check check = reported(report.check, policies.version(in.number()), branch);
    if (!policies.current().policy().protectionOf(branch).checks().contains(check)) {
      throw new CatalogException(
              ErrorCode.POLICY_CHANGED,
              "The check '%s' has changed since the preview was made".formatted(check.name()))
          .withHint("Audit again.");
    }
    Bytes key = keyOf(fingerprint, check);
    Bytes value = checkAndEncode(report, caller.name(), preview.id());
    Result result = resultOf(check, value, preview.parents().get(0));
    Bytes earlier;
    // Each failure to store it is another report's success, so this ends.
    do {
      earlier = store.record(key);
      if (earlier != null && report.finding.passed() && !isOfExpiredPreview(earlier)) {
        refuseIfOutdated(preview, check, earlier);
      }
    } while (!store.updateRecords(List.of(new RecordUpdate(key, earlier, value))));
    return new Filed(result, preview.id(), branch, source);
  }

  /**
   * A result vouches for the whole preview, and so needs the grant wherever that changes anything.
   */
  private void authorize(Access access, String branch, Commit preview) {
    access.requireSome(Privilege.REPORT, branch);
    Scope scope = access.scope(Privilege.REPORT, branch);
    if (!scope.isAll()) {
      revisions
          .sights()
          .changedBy(preview)
          .filter(entry -> !scope.lists(entry))
          .forEach(
              entry ->
                  access.require(Privilege.REPORT, branch, entry.kind().namespaceOf(entry.name())));
    }
  }

  /** A slow run on an old state of the target says nothing against a failure on a newer one. */
  private void refuseIfOutdated(Commit preview, Check check, Bytes earlier) {
    Commit other = previewOf(earlier);
    if (targetOf(other).generation() > targetOf(preview).generation()
        && resultOf(check, earlier, targetOf(other).id()).blocks()) {
      throw new CatalogException(
              ErrorCode.BRANCH_MOVED,
              "The check '%s' has failed on a later preview of the same source, %s"
                  .formatted(check.name(), other.id().abbreviated()))
          .withHint("Run it on that preview, or audit again.");
    }
  }

  void addPreview(Hash preview, Proposal proposal, Ref target, Policies.Version policy) {
    Bytes value =
        Encoder.versioned(FORMAT_VERSION)
            .hash(proposal.fingerprint(target))
            .hash(proposal.source())
            .text(target.name().value())
            .number(policy.number())
            .toBytes();
    store.updateRecords(List.of(new RecordUpdate(keyOf(preview), null, value)));
  }

  /** The draft uses the result up, and does not land if another is reported meanwhile. */
  Result take(Check.Reported check, Proposal proposal, Draft draft, Drift drift) {
    Bytes key = keyOf(proposal.fingerprint(draft.branch()), check);
    Bytes stored = store.record(key);
    draft.updateRecord(new RecordUpdate(key, stored, null));
    if (stored == null || isOfExpiredPreview(stored)) {
      return pending(check, "No result was reported for " + proposal.source().abbreviated());
    }
    Commit preview = previewOf(stored);
    return drift
        .since(preview)
        .map(
            reason ->
                pending(
                    check,
                    "The result for the preview %s is void: %s"
                        .formatted(preview.id().abbreviated(), reason)))
        .orElseGet(() -> resultOf(check, stored, draft.branch().commit()));
  }

  /** The updates that remove the records of previews that are past retention. */
  Stream<RecordUpdate> expiredRecords() {
    return Stream.concat(
            store
                .records(PREVIEWS)
                .filter(
                    stored -> {
                      Decoder key = new Decoder(stored.key(), "preview key");
                      key.raw(PREVIEWS.length());
                      return revisions.fence().isExpired(key.hash());
                    }),
            store.records(RESULTS).filter(stored -> isOfExpiredPreview(stored.value())))
        .map(stored -> new RecordUpdate(stored.key(), stored.value(), null));
  }

  private boolean isOfExpiredPreview(Bytes report) {
    return revisions.fence().isExpired(StoredReport.previewOf(report));
  }

  private static Result pending(Check check, String reason) {
    return Result.notRun(check, Result.Status.PENDING, null, reason);
  }

  private Commit previewOf(Bytes report) {
    return store.history().commits().get(StoredReport.previewOf(report));
  }

  private Commit targetOf(Commit preview) {
    return store.history().commits().get(preview.parents().get(0));
  }

  private static Check reported(String name, Policies.Version policy, String branch) {
    List<Check> checks = policy.policy().protectionOf(branch).checks();
    Check check =
        checks.stream()
            .filter(one -> one.name().equals(name))
            .findFirst()
            .orElseThrow(
                () ->
                    CatalogException.invalid(
                            "%s had no check '%s' when the preview was made"
                                .formatted(branch, name))
                        .withHint(
                            Nearest.hint(
                                name,
                                checks.stream().map(Check::name),
                                "`moraine policy show` lists the checks.")));
    if (check instanceof Check.BuiltIn) {
      throw CatalogException.invalid(
          "'%s' is a built-in check, which only the server can decide".formatted(name));
    }
    return check;
  }

  private Bytes checkAndEncode(Report report, String reporter, Hash preview) {
    Finding finding = report.finding;
    if (report.millis < 0 || (finding.count() != null && finding.count() < 0)) {
      throw CatalogException.invalid("A report's count and time cannot be negative");
    } else if (report.link != null && !report.link.matches("https?://[!-~]+")) {
      throw CatalogException.invalid("A report's link is an http or https address, without spaces");
    } else if (finding.samples().size() > MAX_SAMPLES
        || finding.samples().stream().anyMatch(row -> row.size() != finding.columns().size())) {
      throw CatalogException.invalid(
          "A report has up to %d rows, each with a value for each of its columns"
              .formatted(MAX_SAMPLES));
    }
    Bytes value = StoredReport.encode(report, reporter, preview);
    limits.check(Limit.REPORT_BYTES, value.length(), "The report's size in bytes");
    return value;
  }

  private Result resultOf(Check check, Bytes stored, Hash target) {
    Hash seen = previewOf(stored).parents().get(0);
    String since =
        seen.equals(target)
            ? ""
            : " (the target has moved on from %s since)".formatted(seen.abbreviated());
    return StoredReport.decode(stored, check, since);
  }

  private static Bytes keyOf(Hash preview) {
    return new Encoder().raw(PREVIEWS).hash(preview).toBytes();
  }

  private static Bytes keyOf(Hash fingerprint, Check check) {
    return new Encoder().raw(RESULTS).hash(fingerprint).hash(check.definition()).toBytes();
  }
}

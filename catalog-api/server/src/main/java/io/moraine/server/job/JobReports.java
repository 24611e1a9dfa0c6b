package io.moraine.server.job;

import io.moraine.client.api.ApiError;
import io.moraine.client.api.CompactResult;
import io.moraine.client.api.ExpireResult;
import io.moraine.client.api.FileAmount;
import io.moraine.client.api.GcPin;
import io.moraine.client.api.GcResult;
import io.moraine.client.api.JobResult;
import io.moraine.client.api.VerifyResult;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.error.Limit;
import io.moraine.core.gc.Amount;
import io.moraine.core.gc.GcReport;
import io.moraine.core.gc.VerifyReport;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jboss.logging.Logger;

/** The API's records for what jobs did. */
final class JobReports {
  private static final Logger LOG = Logger.getLogger(JobReports.class);

  private JobReports() {}

  static Task.Report of(GcReport report) {
    return Task.Report.of(
        JobResult.of(
            new GcResult(
                amount(report.freed()),
                amount(report.kept()),
                amount(report.young()),
                report.expiredCommits(),
                report.storeObjects(),
                report.manifestsRead(),
                report.pins().stream()
                    .map(
                        pin ->
                            new GcPin(
                                pin.ref(),
                                pin.reason().name().toLowerCase(Locale.ROOT),
                                pin.amount().files(),
                                pin.amount().bytes()))
                    .toList())));
  }

  static Task.Report of(VerifyReport report) {
    long count = report.problemCount();
    return new Task.Report(
        JobResult.of(
            new VerifyResult(
                report.objects(), report.revisions(), report.files(), count, report.problems())),
        List.of(),
        count == 0
            ? null
            : ApiError.of(
                "DAMAGE_FOUND",
                "Verification found %d problem%s".formatted(count, count == 1 ? "" : "s"),
                "Bring missing files back from a copy. For a refused location, check the server's"
                    + " --warehouse and --allow-location. For damage to the store, restore a"
                    + " backup."));
  }

  static Task.Report of(io.moraine.core.upkeep.CompactResult result) {
    return new Task.Report(
        JobResult.of(
            new CompactResult(
                Objects.toString(result.commit(), null),
                new FileAmount(result.rewrittenFiles(), result.rewrittenBytes()),
                new FileAmount(result.addedFiles(), result.addedBytes()),
                result.removedDeleteFiles(),
                result.manifestsBefore(),
                result.manifestsAfter())),
        result.warnings(),
        null);
  }

  static Task.Report of(io.moraine.core.upkeep.ExpireResult result) {
    return Task.Report.of(
        JobResult.of(
            new ExpireResult(
                Objects.toString(result.commit(), null),
                result.expiredSnapshots(),
                result.keptSnapshots(),
                result.notes())));
  }

  static ApiError errorOf(Throwable thrown) {
    CatalogException failure = CatalogException.from(thrown);
    if (failure.code() == ErrorCode.INTERNAL) {
      LOG.error("A job failed", thrown);
    }
    return ApiError.of(failure.code().name(), failure.getMessage(), failure.hint());
  }

  static ApiError outOfMemory() {
    return ApiError.of(
        "OUT_OF_MEMORY",
        "The job ran out of memory, with a heap of about %d MiB"
            .formatted(Runtime.getRuntime().maxMemory() >> 20),
        "Give the server more heap through MORAINE_JAVA_OPTS, or lower --%s."
            .formatted(Limit.JOB_MEMORY_BYTES.setting()));
  }

  private static FileAmount amount(Amount amount) {
    return new FileAmount(amount.files(), amount.bytes());
  }
}

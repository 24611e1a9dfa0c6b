package io.moraine.cli.job;

import io.moraine.cli.output.Grid;
import io.moraine.cli.output.Line;
import io.moraine.cli.output.Style;
import io.moraine.cli.output.Words;
import io.moraine.client.api.CompactResult;
import io.moraine.client.api.ExpireResult;
import io.moraine.client.api.ExpiredBranches;
import io.moraine.client.api.FileAmount;
import io.moraine.client.api.GcPin;
import io.moraine.client.api.GcResult;
import io.moraine.client.api.Job;
import io.moraine.client.api.JobResult;
import io.moraine.client.api.VerifyResult;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a job did, as text. */
final class ResultView {
  private static final int MAX_PINS = 10;

  private ResultView() {}

  /** The first line sums it up. None for a job without a result. */
  static List<Line> lines(Job job) {
    JobResult result = job.result();
    if (result == null) {
      return List.of();
    } else if (result.gc() != null) {
      return gc(result.gc(), job);
    } else if (result.compact() != null) {
      return compact(result.compact(), job);
    } else if (result.expire() != null) {
      return expire(result.expire(), job);
    } else if (result.verify() != null) {
      return verify(result.verify());
    }
    return result.expireBranches() == null ? List.of() : branches(result.expireBranches());
  }

  private static List<Line> gc(GcResult gc, Job job) {
    List<Line> lines = new ArrayList<>();
    lines.add(Line.of(job.dryRun() ? "Would free " : "Freed ", amount(gc.freed())));
    lines.addAll(
        new Grid()
            .indented(2)
            .row("In use:", amount(gc.kept()))
            .row("Unused, in the grace period:", amount(gc.young()))
            .row("Commits past retention:", Words.number(gc.expiredCommits()))
            .row("Unused objects of the store:", Words.number(gc.storeObjects()))
            .lines());
    if (!gc.pins().isEmpty()) {
      Grid pins = new Grid().indented(2).alignRight(1, 2).header("REF", "FILES", "SIZE", "FOR");
      gc.pins().stream()
          .limit(MAX_PINS)
          .forEach(
              pin ->
                  pins.row(
                      pin.ref(), Words.number(pin.files()), Words.bytes(pin.bytes()), reason(pin)));
      lines.add(Line.EMPTY);
      lines.add(Line.of("Kept beyond the default branch's current state:"));
      lines.addAll(pins.lines());
    }
    return lines;
  }

  private static String reason(GcPin pin) {
    return switch (pin.reason()) {
      case "head" -> "its current state";
      case "history" -> "its retained history";
      case "unmerged" -> "changes that are not merged";
      case "deleted" -> "deleted, and still retained";
      case "preview" -> "the preview of an audit";
      default -> pin.reason();
    };
  }

  private static List<Line> compact(CompactResult compact, Job job) {
    boolean changesNothing =
        compact.commit() == null
            && compact.rewritten().files() + compact.removedDeleteFiles() == 0
            && compact.manifestsBefore() == compact.manifestsAfter();
    if (changesNothing) {
      return List.of(Line.of("Nothing to compact in ", table(job)));
    }
    Grid grid =
        new Grid()
            .indented(2)
            .row("Rewritten:", amount(compact.rewritten()))
            .row(
                "Into:",
                job.dryRun() ? "about " + amount(compact.added()) : amount(compact.added()));
    if (compact.removedDeleteFiles() > 0) {
      grid.row("Folded in:", Words.count(compact.removedDeleteFiles(), "delete file"));
    }
    grid.row(
        "Manifests:",
        Words.number(compact.manifestsBefore()) + " -> " + Words.number(compact.manifestsAfter()));
    Line summary =
        Line.of(job.dryRun() ? "Would compact " : "Compacted ", table(job), as(compact.commit()));
    return Stream.concat(Stream.of(summary), grid.lines().stream()).toList();
  }

  private static List<Line> expire(ExpireResult expire, Job job) {
    Line summary =
        expire.expiredSnapshots() == 0 && expire.commit() == null
            ? Line.of(
                "Nothing to expire in ",
                table(job),
                ", which has ",
                Words.count(expire.keptSnapshots(), "snapshot"))
            : Line.of(
                job.dryRun() ? "Would expire " : "Expired ",
                Words.number(expire.expiredSnapshots()),
                " of ",
                Words.count(expire.expiredSnapshots() + expire.keptSnapshots(), "snapshot"),
                " of ",
                table(job),
                as(expire.commit()));
    return listed(summary, expire.notes(), expire.notes().size());
  }

  private static List<Line> verify(VerifyResult verify) {
    Line summary =
        Line.of(
            "Checked %s, %s and %s: "
                .formatted(
                    Words.count(verify.objects(), "object"),
                    Words.count(verify.revisions(), "revision"),
                    Words.count(verify.files(), "file")),
            verify.problemCount() == 0
                ? Style.ADDED.of("no problems")
                : Style.REMOVED.of(Words.count(verify.problemCount(), "problem")));
    return listed(summary, verify.problems(), verify.problemCount());
  }

  private static List<Line> branches(ExpiredBranches expired) {
    String count = Words.number(expired.count()) + (expired.count() == 1 ? " branch" : " branches");
    return listed(Line.of("Deleted ", count), expired.names(), expired.count());
  }

  private static List<Line> listed(Line summary, List<String> items, long total) {
    List<Line> lines = new ArrayList<>(List.of(summary));
    items.forEach(item -> lines.add(Line.of("  ", item)));
    if (total > items.size()) {
      lines.add(Line.of("  and ", Words.number(total - items.size()), " more"));
    }
    return lines;
  }

  private static Line table(Job job) {
    return Line.of(
        String.valueOf(job.table()), " on ", Style.BRANCH.of(String.valueOf(job.branch())));
  }

  private static Line as(@Nullable String commit) {
    return commit == null ? Line.EMPTY : Line.of(", as ", Words.commit(commit));
  }

  private static String amount(FileAmount amount) {
    return Words.count(amount.files(), "file") + " (" + Words.bytes(amount.bytes()) + ")";
  }
}

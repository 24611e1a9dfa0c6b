package io.moraine.cli.job;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.DurationText;
import io.moraine.cli.command.Failure;
import io.moraine.cli.command.Subcommand;
import io.moraine.client.api.GcRequest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code moraine gc}. */
@Command(
    name = "gc",
    header = "Delete the files and old states that nothing retains.",
    customSynopsis = "[--dry-run] [--retain [PATTERN=]D]... [--grace D] [OPTIONS]",
    description = {
      "It frees dropped tables, deleted branches, expired snapshots, old metadata and failed"
          + " writes, on all branches and while writers run. A revision that is past retention"
          + " can no longer be read. This cannot be undone, so start with --dry-run.",
      "D is a duration such as 90s, 30m, 24h or 7d, or 0.",
      Starting.WAITING
    },
    footer = {
      "moraine gc --dry-run",
      "# A year of main's history, and two days of the rest",
      "moraine gc --retain 2d --retain main=365d"
    })
public final class GcCommand implements Subcommand {
  @Option(
      names = "--dry-run",
      description = "Only report what would be freed, and what keeps the rest.")
  boolean dryRun;

  @Option(
      names = "--retain",
      paramLabel = "[PATTERN=]D",
      description =
          "How long past states stay readable. Default: the policy's, else 30d. With a pattern,"
              + " for the refs that match it; the policy's other patterns still hold. Repeatable.")
  List<String> retain = new ArrayList<>();

  @Option(
      names = "--grace",
      paramLabel = "D",
      description =
          "Keep unused files that are younger, as a running write may need them. Default: the"
              + " policy's, else 7d.")
  @Nullable String grace;

  @Option(
      names = "--take-over",
      description =
          "Claim the warehouse after a restore. The store that owned it can then collect no more.")
  boolean takeOver;

  @Mixin Starting starting = new Starting();

  @Override
  public void run(Context context) {
    starting.start(context, client -> client.jobs().startGc(request()));
  }

  private GcRequest request() {
    DurationText.check("--grace", grace);
    GcRequest request = new GcRequest(null, null, grace, dryRun, takeOver);
    Set<String> patterns = new HashSet<>();
    for (String value : retain) {
      // A ref's name can hold the sign, and a duration cannot.
      int sign = value.lastIndexOf('=');
      DurationText.check("--retain", value.substring(sign + 1));
      if (!patterns.add(value.substring(0, sign + 1))) {
        throw Failure.usage(
            "--retain is given twice" + (sign < 0 ? "" : " for " + value.substring(0, sign)),
            "Give one duration for all refs, and one for each pattern.");
      }
      request =
          sign < 0
              ? request.withRetain(value)
              : request.withRetain(value.substring(0, sign), value.substring(sign + 1));
    }
    return request;
  }
}

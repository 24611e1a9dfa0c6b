package io.moraine.cli.job;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.DurationText;
import io.moraine.cli.command.Subcommand;
import io.moraine.client.api.ExpireRequest;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code moraine expire}. */
@Command(
    name = "expire",
    header = "Remove a table's old snapshots from its metadata.",
    customSynopsis = "TABLE [--older-than D] [--keep N] [OPTIONS]",
    description = {
      "It works on the current branch, even a protected one, and deletes no file: `moraine gc`"
          + " does, once no retained revision needs it. The table's own branches and tags stay,"
          + " and so does what streaming writers need to resume.",
      Starting.WAITING
    },
    footer = {
      "moraine expire sales.orders --older-than 7d",
      "# All but the latest ten, whatever their age",
      "moraine expire sales.orders --older-than 0 --keep 10"
    })
public final class ExpireCommand implements Subcommand {
  @Parameters(paramLabel = "TABLE")
  String table = "";

  @Option(
      names = "--older-than",
      paramLabel = "D",
      description =
          "A duration such as 24h or 7d, or 0. Default: the table's"
              + " history.expire.max-snapshot-age-ms, else 5d.")
  @Nullable String olderThan;

  @Option(
      names = "--keep",
      paramLabel = "N",
      description =
          "Keep at least this many of the latest. Default: the table's"
              + " history.expire.min-snapshots-to-keep, else 1.")
  @Nullable Integer keep;

  @Option(names = "--dry-run", description = "Only report what would be expired.")
  boolean dryRun;

  @Mixin Starting starting = new Starting();

  @Override
  public void run(Context context) {
    DurationText.check("--older-than", olderThan);
    var request = new ExpireRequest(table, context.currentRef().name(), olderThan, keep, dryRun);
    starting.start(context, client -> client.jobs().startExpire(request));
  }
}

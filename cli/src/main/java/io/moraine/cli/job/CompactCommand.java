package io.moraine.cli.job;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Subcommand;
import io.moraine.client.api.CompactRequest;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code moraine compact}. */
@Command(
    name = "compact",
    header = "Rewrite a table's small files into large ones.",
    customSynopsis = "TABLE [OPTIONS]",
    description = {
      "It works on the current branch, even a protected one, folds deletes in and rewrites"
          + " manifests. No row changes. The old files stay until `moraine expire` and"
          + " `moraine gc` free them.",
      Starting.WAITING
    },
    footer = {
      "moraine compact sales.orders",
      "moraine compact sales.orders --sort-by 'ts desc' --where \"day >= '2026-12-01'\"",
      "moraine compact web.clicks --zorder-by user,page --target-file-size 256MiB"
    })
public final class CompactCommand implements Subcommand {
  @Parameters(paramLabel = "TABLE")
  String table = "";

  @Option(
      names = "--strategy",
      paramLabel = "STRATEGY",
      description =
          "binpack, sort or zorder. Default: whichever columns are given for, else binpack. Without"
              + " --sort-by, sort takes the table's order.")
  @Nullable String strategy;

  @Option(
      names = "--sort-by",
      paramLabel = "EXPR",
      description =
          "Sort by a column or transform, then optionally asc or desc, and nulls first or nulls"
              + " last. Repeatable.")
  List<String> sortBy = new ArrayList<>();

  @Option(
      names = "--zorder-by",
      paramLabel = "COLUMN",
      split = ",",
      description = "Cluster by these columns at once, with commas between them. Repeatable.")
  List<String> zorderBy = new ArrayList<>();

  @Option(
      names = "--where",
      paramLabel = "EXPR",
      description = "Only rewrite files that may hold a row that passes this SQL condition.")
  @Nullable String where;

  @Option(
      names = "--target-file-size",
      paramLabel = "SIZE",
      description = "Such as 128MiB. Default: the table's write.target-file-size-bytes.")
  @Nullable String targetFileSize;

  @Option(
      names = "--all",
      description = "Also rewrite files that are fine, and move all to the current partitioning.")
  boolean all;

  @Option(names = "--dry-run", description = "Only report what would be rewritten.")
  boolean dryRun;

  @Mixin Starting starting = new Starting();

  @Override
  public void run(Context context) {
    var request =
        new CompactRequest(
            table,
            context.currentRef().name(),
            strategy,
            sortBy,
            zorderBy,
            where,
            targetFileSize,
            all,
            dryRun);
    starting.start(context, client -> client.jobs().startCompact(request));
  }
}

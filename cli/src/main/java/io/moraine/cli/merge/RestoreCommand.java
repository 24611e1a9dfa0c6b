package io.moraine.cli.merge;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Failure;
import io.moraine.cli.command.MessageOption;
import io.moraine.cli.command.Subcommand;
import io.moraine.client.api.RestoreRequest;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code moraine restore}. */
@Command(
    name = "restore",
    header = "Put tables back as they were at a revision, as a new commit.",
    customSynopsis = {"TABLE... --from REV [OPTIONS]", "--all --from REV [OPTIONS]"},
    description =
        "Each table or view takes its whole state at REV, even if it has since been dropped."
            + " Another table that now holds its name is dropped. Unlike `moraine reset`, this"
            + " keeps the history of the current ref.",
    footer = {
      "# Bring back a table that the last commit dropped",
      "moraine restore sales.orders --from HEAD~1",
      "# Roll the whole catalog back to yesterday evening",
      "moraine restore --all --from main@2026-12-24T18:00:00Z --ref main"
    })
public final class RestoreCommand implements Subcommand {
  @Parameters(arity = "0..*", paramLabel = "TABLE")
  List<String> tables = new ArrayList<>();

  @Option(names = "--from", paramLabel = "REV", description = "The revision to restore from.")
  @Nullable String from;

  @Option(
      names = "--all",
      description = "Restore every namespace, table and view, and drop those that came later.")
  boolean all;

  @Mixin TargetOptions target = new TargetOptions();
  @Mixin MessageOption message = new MessageOption();
  @Mixin CheckOptions checks = new CheckOptions();

  @Override
  public void run(Context context) {
    if (tables.isEmpty() != all) {
      throw Failure.usage(
          all ? "--all cannot be combined with names" : "Missing TABLE",
          "Name the tables to restore, or give --all.");
    }
    if (from == null) {
      throw Failure.usage("Missing --from REV", "`moraine log` lists the commits to restore from.");
    }
    var request =
        new RestoreRequest(
            context.revision(from),
            context.currentRef().name(),
            tables,
            all,
            target.dryRun,
            target.expected,
            message.text());
    new MergeReport(context, Wording.restore(request.from(), request.target()), target)
        .run(checks, () -> context.client().restore(request));
  }
}

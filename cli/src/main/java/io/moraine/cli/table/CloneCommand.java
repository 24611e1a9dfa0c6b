package io.moraine.cli.table;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.MessageOption;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.iceberg.Identifiers;
import io.moraine.client.api.CloneRequest;
import io.moraine.client.api.Description;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code moraine table clone}. */
@Command(
    name = "clone",
    header = "Copy a table under a new name, without copying data.",
    customSynopsis = "TABLE[@REV] NEW [OPTIONS]",
    description =
        "The clone starts with the table's files and snapshots. It has an identity and a folder of"
            + " its own, so later changes of either never show in the other.",
    footer = {
      "moraine table clone sales.orders scratch.orders",
      "# Keep the table as it was three commits ago beside the current one",
      "moraine table clone sales.orders@main~3 sales.orders_before"
    })
final class CloneCommand implements Subcommand {
  @Parameters(index = "0", paramLabel = "TABLE")
  String table = "";

  @Parameters(index = "1", paramLabel = "NEW")
  String name = "";

  @Mixin MessageOption message = new MessageOption();

  @Override
  public void run(Context context) {
    String newName = Identifiers.text(Identifiers.table(name));
    Description source = DescribeCommand.fetch(context, table);
    String branch = context.currentRef().name();
    var request =
        new CloneRequest(source.entry().name(), source.commit(), newName, branch, message.text());
    CommitReport.print(context, context.client().cloneTable(request));
  }
}

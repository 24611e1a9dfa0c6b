package io.moraine.cli.namespace;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.MessageOption;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.table.CommitReport;
import io.moraine.client.api.NamespaceRenameRequest;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code moraine namespace rename}. */
@Command(
    name = "rename",
    header = "Move a namespace, with all that is in it.",
    customSynopsis = "NAMESPACE NEW [OPTIONS]",
    description =
        "Tables and views keep their identity, so the rename merges with changes of them on other"
            + " branches. The SQL of views is not rewritten.",
    footer = "moraine namespace rename sales archive.sales_2025")
final class RenameCommand implements Subcommand {
  @Parameters(index = "0", paramLabel = "NAMESPACE")
  String namespace = "";

  @Parameters(index = "1", paramLabel = "NEW")
  String name = "";

  @Mixin MessageOption message = new MessageOption();

  @Override
  public void run(Context context) {
    String branch = context.currentRef().name();
    var request = new NamespaceRenameRequest(namespace, name, branch, message.text());
    CommitReport.print(context, context.client().renameNamespace(request));
  }
}

package io.moraine.cli.access;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Subcommand;
import io.moraine.client.MoraineClient;
import io.moraine.client.api.Grant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code moraine grant list}. */
@Command(
    name = "list",
    header = "List your own grants, and those that you may revoke.",
    customSynopsis = "[--principal PRINCIPAL] [--role ROLE]",
    footer = {"moraine grant list --role analysts"})
final class ListGrantsCommand implements Subcommand {
  @Option(
      names = "--principal",
      paramLabel = "PRINCIPAL",
      description = "Only those given to this principal itself.")
  @Nullable String principal;

  @Option(names = "--role", paramLabel = "ROLE", description = "Only those given to this role.")
  @Nullable String role;

  @Override
  public void run(Context context) {

    List<Grant> grants =
        MoraineClient.all(page -> context.client().access().grants(principal, role, page)).toList();
    context.output().result(grants, () -> AccessText.print(grants, context.output()));
  }
}

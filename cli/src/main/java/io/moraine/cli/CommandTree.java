package io.moraine.cli;

import io.moraine.cli.access.AuditLogCommand;
import io.moraine.cli.access.GrantCommand;
import io.moraine.cli.access.LoginCommand;
import io.moraine.cli.access.LogoutCommand;
import io.moraine.cli.access.PrincipalCommand;
import io.moraine.cli.access.RoleCommand;
import io.moraine.cli.access.TokenCommand;
import io.moraine.cli.access.WhoamiCommand;
import io.moraine.cli.admin.AdminCommand;
import io.moraine.cli.audit.CheckCommand;
import io.moraine.cli.command.GlobalOptions;
import io.moraine.cli.help.CompleteCommand;
import io.moraine.cli.help.CompletionCommand;
import io.moraine.cli.help.HelpCommand;
import io.moraine.cli.history.ChangesCommand;
import io.moraine.cli.history.DiffCommand;
import io.moraine.cli.history.LogCommand;
import io.moraine.cli.history.ShowCommand;
import io.moraine.cli.job.CompactCommand;
import io.moraine.cli.job.ExpireCommand;
import io.moraine.cli.job.GcCommand;
import io.moraine.cli.job.JobsCommand;
import io.moraine.cli.load.LoadCommand;
import io.moraine.cli.merge.AuditCommand;
import io.moraine.cli.merge.CherryPickCommand;
import io.moraine.cli.merge.MergeCommand;
import io.moraine.cli.merge.RebaseCommand;
import io.moraine.cli.merge.RestoreCommand;
import io.moraine.cli.merge.RevertCommand;
import io.moraine.cli.migrate.ExportCommand;
import io.moraine.cli.migrate.ImportCommand;
import io.moraine.cli.namespace.NamespaceCommand;
import io.moraine.cli.policy.PolicyCommand;
import io.moraine.cli.query.CatCommand;
import io.moraine.cli.query.SqlCommand;
import io.moraine.cli.ref.BranchCommand;
import io.moraine.cli.ref.ReflogCommand;
import io.moraine.cli.ref.ResetCommand;
import io.moraine.cli.ref.StatusCommand;
import io.moraine.cli.ref.SwitchCommand;
import io.moraine.cli.ref.TagCommand;
import io.moraine.cli.run.RunCommand;
import io.moraine.cli.server.DemoCommand;
import io.moraine.cli.server.ServeCommand;
import io.moraine.cli.table.DescribeCommand;
import io.moraine.cli.table.TableCommand;
import io.moraine.cli.table.TablesCommand;
import io.moraine.cli.webhook.WebhookCommand;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code moraine} command itself, and the list of all the others. */
@Command(
    name = "moraine",
    header = "Git for a data lake: branch, compare and merge Apache Iceberg tables.",
    customSynopsis = "COMMAND [ARGUMENTS] [OPTIONS]",
    description =
        "A revision (REV) is a branch, a tag, a commit id or a unique prefix of one, REV~N, or"
            + " BRANCH@TIME with an ISO 8601 time. HEAD stands for the current ref.",
    footer = {
      "# Work on a branch, see what changed, and publish all of it at once",
      "moraine switch -c etl",
      "moraine status",
      "moraine merge etl --into main",
      "# Learn more about one command",
      "moraine help merge"
    })
final class CommandTree {
  /** In the order of the help page. */
  private static final List<Class<?>> COMMANDS =
      List.of(
          DemoCommand.class,
          ServeCommand.class,
          StatusCommand.class,
          BranchCommand.class,
          TagCommand.class,
          SwitchCommand.class,
          TablesCommand.class,
          DescribeCommand.class,
          LoadCommand.class,
          ImportCommand.class,
          ExportCommand.class,
          TableCommand.class,
          NamespaceCommand.class,
          CatCommand.class,
          SqlCommand.class,
          LogCommand.class,
          ShowCommand.class,
          DiffCommand.class,
          ChangesCommand.class,
          PolicyCommand.class,
          AuditCommand.class,
          CheckCommand.class,
          RunCommand.class,
          MergeCommand.class,
          RevertCommand.class,
          CherryPickCommand.class,
          RebaseCommand.class,
          RestoreCommand.class,
          ResetCommand.class,
          ReflogCommand.class,
          WebhookCommand.class,
          CompactCommand.class,
          ExpireCommand.class,
          GcCommand.class,
          JobsCommand.class,
          LoginCommand.class,
          LogoutCommand.class,
          WhoamiCommand.class,
          PrincipalCommand.class,
          RoleCommand.class,
          TokenCommand.class,
          GrantCommand.class,
          AuditLogCommand.class,
          AdminCommand.class,
          CompletionCommand.class,
          HelpCommand.class,
          CompleteCommand.class);

  @Mixin GlobalOptions options = new GlobalOptions();

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  static CommandLine complete() {
    return parser(COMMANDS);
  }

  /** Modelling a command takes milliseconds, so this leaves out those that are not named. */
  static CommandLine forArguments(List<String> arguments) {
    int at = 0;
    while (at < arguments.size() && arguments.get(at).matches("--(json|(url|ref)(=.*)?)")) {
      at += List.of("--url", "--ref").contains(arguments.get(at)) ? 2 : 1;
    }
    for (Class<?> command : COMMANDS) {
      if (at < arguments.size() && name(command).equals(arguments.get(at))) {
        return parser(List.of(command));
      }
    }
    return complete();
  }

  private static String name(Class<?> command) {
    return command.getAnnotation(Command.class).name();
  }

  private static CommandLine parser(List<Class<?>> commands) {
    var parser = new CommandLine(new CommandTree());
    commands.forEach(parser::addSubcommand);

    return parser
        .setExpandAtFiles(false)
        .setInterpolateVariables(false)
        .setOverwrittenOptionsAllowed(true)
        .setAllowSubcommandsAsOptionParameters(true);
  }
}

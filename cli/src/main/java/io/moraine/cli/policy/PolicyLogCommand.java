package io.moraine.cli.policy;

import static java.util.Objects.requireNonNull;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.MaxCount;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.Style;
import io.moraine.cli.output.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code moraine policy log}. */
@Command(
    name = "log",
    header = "List the versions of the policy.",
    customSynopsis = "[OPTIONS]",
    description = "The newest comes first.",
    footer = "moraine policy log -n 5")
final class PolicyLogCommand implements Subcommand {
  @Mixin MaxCount count = new MaxCount();

  @Override
  public void run(Context context) {
    Output output = context.output();
    output.results(
        count.fetch(context.client().policies()::versions),
        policy ->
            output.line(
                Style.COMMIT.of("version " + policy.version()),
                policy.message() == null ? "" : " " + Words.subject(policy.message()),
                " ",
                Style.FAINT.of(
                    "("
                        + policy.author()
                        + ", "
                        + Words.time(requireNonNull(policy.time()))
                        + ")")));
  }
}

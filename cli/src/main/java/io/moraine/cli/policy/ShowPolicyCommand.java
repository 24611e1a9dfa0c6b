package io.moraine.cli.policy;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.output.Output;
import io.moraine.client.api.Policy;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code moraine policy show}. */
@Command(
    name = "show",
    header = "Print the policy as it was applied.",
    customSynopsis = "[VERSION]",
    description = "Without a version, the one in force.",
    footer = {
      "moraine policy show",
      "# Go back to version 3",
      "moraine policy show 3 | moraine policy apply -"
    })
final class ShowPolicyCommand implements Subcommand {
  @Parameters(arity = "0..1", paramLabel = "VERSION")
  @Nullable Long version;

  @Override
  public void run(Context context) {
    Policy policy =
        version == null
            ? context.client().policies().get()
            : context.client().policies().get(version);
    Output output = context.output();
    output.result(
        policy,
        () -> {
          if (policy.version() == 0) {
            output.note("No policy was applied: no branch is protected");
          }
          policy.text().lines().forEach(output::dataLine);
        });
  }
}

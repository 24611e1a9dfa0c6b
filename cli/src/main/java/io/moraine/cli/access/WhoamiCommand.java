package io.moraine.cli.access;

import static java.util.Objects.requireNonNull;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.Words;
import io.moraine.client.api.Identity;
import picocli.CommandLine.Command;

/** {@code moraine whoami}. */
@Command(
    name = "whoami",
    header = "Show who the server takes you for, and your grants.",
    customSynopsis = "[OPTIONS]",
    footer = {"moraine whoami"})
public final class WhoamiCommand implements Subcommand {

  @Override
  public void run(Context context) {

    Identity identity = context.client().access().identity();
    Output output = context.output();
    output.result(identity, () -> print(identity, output));
  }

  private static void print(Identity identity, Output output) {
    String principal = identity.principal();
    if (principal == null) {
      output.line("The server runs without authentication, so you may do everything.");
      return;
    }
    output.line(
        principal,
        " (",
        Words.constant(requireNonNull(identity.kind())),
        identity.administrator() ? ", administrator)" : ")");
    if (!identity.roles().isEmpty()) {
      output.line("Roles: ", String.join(", ", identity.roles()));
    }
    AccessText.print(identity.grants(), output);
  }
}

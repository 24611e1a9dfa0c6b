package io.moraine.cli.access;

import static java.util.Objects.requireNonNull;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.DurationText;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.output.Output;
import io.moraine.client.api.Token;
import io.moraine.client.api.TokenRequest;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code moraine token create}. */
@Command(
    name = "create",
    header = "Create a token, and show its secret.",
    customSynopsis = "PRINCIPAL [--expires-in D] [--description TEXT]",
    description = "The secret is shown only this once, and is all that goes to standard output.",
    footer = {
      "moraine token create etl --description 'nightly load'",
      "moraine token create etl --expires-in 30d > etl.token"
    })
final class CreateTokenCommand implements Subcommand {
  @Parameters(paramLabel = "PRINCIPAL")
  String principal = "";

  @Option(
      names = "--expires-in",
      paramLabel = "D",
      description = "A duration such as 24h or 30d, or never. Default: 90d.")
  @Nullable String expiresIn;

  @Option(names = "--description", paramLabel = "TEXT", description = "What it is for.")
  @Nullable String description;

  @Override
  public void run(Context context) {

    if (!"never".equals(expiresIn)) {
      DurationText.check("--expires-in", expiresIn);
    }
    Token token =
        context.client().access().createToken(new TokenRequest(principal, expiresIn, description));
    Output output = context.output();
    output.result(
        token,
        () -> {
          output.note(
              "Created token ",
              token.id(),
              " of ",
              token.principal(),
              ", which expires ",
              ListTokensCommand.expiry(token),
              ". It is not shown again:");
          output.line(requireNonNull(token.secret()));
        });
  }
}

package io.moraine.cli.access;

import static java.util.Objects.requireNonNullElse;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.output.Grid;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.Words;
import io.moraine.client.MoraineClient;
import io.moraine.client.api.Token;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code moraine token list}. */
@Command(
    name = "list",
    header = "List tokens, without their secrets.",
    customSynopsis = "[PRINCIPAL]",
    description = "An administrator sees all, and anyone else their own.",
    footer = {"moraine token list etl"})
final class ListTokensCommand implements Subcommand {
  @Parameters(arity = "0..1", paramLabel = "PRINCIPAL")
  @Nullable String principal;

  @Override
  public void run(Context context) {

    List<Token> tokens =
        MoraineClient.all(page -> context.client().access().tokens(principal, page)).toList();
    Grid grid = new Grid().header("ID", "PRINCIPAL", "CREATED", "EXPIRES", "DESCRIPTION");
    tokens.forEach(
        token ->
            grid.row(
                token.id(),
                token.principal(),
                Words.time(token.time()),
                expiry(token),
                requireNonNullElse(token.description(), "")));
    Output output = context.output();
    output.result(
        tokens,
        tokens.isEmpty()
            ? () -> output.note("There are no tokens.")
            : () -> output.lines(grid.lines()));
  }

  static String expiry(Token token) {
    Instant time = token.expiresAt();
    return time == null
        ? "never"
        : Words.time(time) + (time.isBefore(Instant.now()) ? " (expired)" : "");
  }
}

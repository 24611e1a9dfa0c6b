package io.moraine.cli.ref;

import static java.util.Objects.requireNonNullElse;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.MaxCount;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.output.Line;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.Style;
import io.moraine.cli.output.Words;
import io.moraine.client.api.ReflogEntry;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code moraine reflog}. */
@Command(
    name = "reflog",
    header = "Show every move of a branch or tag, even of a deleted one.",
    customSynopsis = "[REF] [-n COUNT]",
    description =
        "The newest move comes first. Each line starts with the commit at which the move left the"
            + " ref; for a deletion, with the commit that it last had.",
    footer = {
      "moraine reflog main -n 10",
      "# Find where a deleted branch was",
      "moraine reflog etl"
    })
public final class ReflogCommand implements Subcommand {
  @Parameters(arity = "0..1", paramLabel = "REF")
  @Nullable String name;

  @Mixin MaxCount maxCount = new MaxCount();

  @Override
  public void run(Context context) {
    String ref = context.revision(name);
    Output output = context.output();
    output.results(
        maxCount.fetch(page -> context.client().reflog(ref, page)),
        move -> output.line(line(move)));
  }

  private static Line line(ReflogEntry move) {
    String subject = Words.subject(move.message());
    return Line.of(
        Words.commit(requireNonNullElse(move.after(), requireNonNullElse(move.before(), ""))),
        " ",
        Style.FAINT.of(Words.time(move.time())),
        " ",
        move.author(),
        " ",
        Style.CHANGED.of(move.operation()),
        subject.isEmpty() ? "" : ": " + subject);
  }
}

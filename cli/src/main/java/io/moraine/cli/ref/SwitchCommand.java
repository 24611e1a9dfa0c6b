package io.moraine.cli.ref;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.CurrentRef;
import io.moraine.cli.command.CurrentRef.Origin;
import io.moraine.cli.command.Failure;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.output.Output;
import io.moraine.client.api.Lifetime;
import io.moraine.client.api.RefType;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code moraine switch}. */
@Command(
    name = "switch",
    header = "Choose the ref that later commands act on.",
    customSynopsis = {"REV", "-c NAME [FROM]", "-"},
    description = {
      "The choice is remembered for each server, in all of your shells. `--ref` and MORAINE_REF"
          + " override it, so use those in scripts. Engines are not affected.",
      "`moraine switch -` goes back to the previous ref."
    },
    footer = {"moraine switch -c etl main", "moraine switch main", "moraine switch -"})
public final class SwitchCommand implements Subcommand {
  @Parameters(index = "0", paramLabel = "REV")
  String name = "";

  @Parameters(index = "1", arity = "0..1", paramLabel = "FROM")
  @Nullable String from;

  @Option(
      names = {"-c", "--create"},
      description = "Create the branch first, at FROM or at the current ref.")
  boolean create;

  @Mixin LifetimeOptions lifetimeOptions = new LifetimeOptions();

  @Override
  public void run(Context context) {
    if (from != null && !create) {
      throw Failure.usage(
          "Unexpected argument '" + from + "'",
          "To create a branch: " + context.suggest("switch", "-c", name, from));
    }
    Optional<Lifetime> lifetime = lifetimeOptions.lifetime();
    if (lifetime.isPresent() && !create) {
      throw Failure.usage(
          "A lifetime goes with -c", "`moraine branch --set-lifetime` changes that of a branch.");
    }
    var branches = new RefActions(context, RefType.BRANCH);
    CurrentRef override = context.currentRef();
    String before = context.rememberedRef().name();
    Position position =
        create
            ? Position.of(branches.createBranch(name, context.revision(from), lifetime))
            : Position.find(context, name.equals("-") ? previous(context) : context.revision(name));
    boolean moved = !position.name().equals(before);
    if (moved) {
      context.refMemory().save(position.name(), before);
    }

    Output output = context.output();
    String verb = create ? "Switched to a new " : moved ? "Switched to " : "Already on ";
    output.resultLine(position, verb, position.label());
    if (override.origin() == Origin.ENVIRONMENT && !override.name().equals(position.name())) {
      output.warning("MORAINE_REF keeps this shell on ", override.name(), " until you unset it");
    }
  }

  private static String previous(Context context) {
    return context
        .refMemory()
        .previous()
        .orElseThrow(
            () ->
                new Failure(
                    "NO_PREVIOUS_REF", "There is no previous ref", "Name the ref to switch to."));
  }
}

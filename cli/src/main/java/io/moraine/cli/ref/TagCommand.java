package io.moraine.cli.ref;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.OverrideOption;
import io.moraine.cli.command.Subcommand;
import io.moraine.client.api.RefType;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code moraine tag}. */
@Command(
    name = "tag",
    header = "List, create or delete tags.",
    customSynopsis = {"", "NAME [REV]", "-d NAME"},
    description =
        "A tag names the state of every table at REV, or at the current ref, and never moves."
            + " Engines can read it and cannot write to it.",
    footer = {"moraine tag close/2026-q4 main", "moraine tag -d close/2026-q4"})
public final class TagCommand implements Subcommand {
  @Parameters(index = "0", arity = "0..1", paramLabel = "TAG")
  @Nullable String name;

  @Parameters(index = "1", arity = "0..1", paramLabel = "REV")
  @Nullable String revision;

  @Option(
      names = {"-d", "--delete"},
      description = "Delete the tag.")
  boolean delete;

  @Mixin OverrideOption override = new OverrideOption();

  @Override
  public void run(Context context) {
    context.heed(override);
    var tags = new RefActions(context, RefType.TAG);
    if (delete) {
      tags.delete(name, revision);
    } else if (name != null) {
      tags.create(name, revision);
    } else {
      tags.list();
    }
  }
}

package io.moraine.cli.ref;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Failure;
import io.moraine.cli.command.OverrideOption;
import io.moraine.cli.command.Subcommand;
import io.moraine.client.api.RefType;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code moraine tag}. */
@Command(
    name = "tag",
    header = "List, create, delete or restore tags.",
    customSynopsis = {"", "NAME [REV]", "-d NAME", "--restore NAME"},
    description =
        "A tag names the state of every table at REV, or at the current ref."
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

  @Option(names = "--restore", description = "Bring a deleted tag back, while it is retained.")
  boolean restore;

  @Mixin OverrideOption override = new OverrideOption();

  @Override
  public void run(Context context) {
    context.heed(override);
    var tags = new RefActions(context, RefType.TAG);
    if (delete && restore) {
      throw Failure.usage("Give only one of --delete and --restore", "See `moraine tag --help`.");
    } else if (delete) {
      tags.delete(name, revision);
    } else if (restore) {
      tags.restore(name, revision);
    } else if (name != null) {
      tags.create(name, revision, Optional.empty());
    } else {
      tags.list();
    }
  }
}

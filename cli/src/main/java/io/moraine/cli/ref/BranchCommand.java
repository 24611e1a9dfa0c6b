package io.moraine.cli.ref;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Failure;
import io.moraine.cli.command.OverrideOption;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.output.Output;
import io.moraine.client.api.Expiry;
import io.moraine.client.api.Lifetime;
import io.moraine.client.api.Ref;
import io.moraine.client.api.RefType;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code moraine branch}. */
@Command(
    name = "branch",
    header = "List, create, delete or restore branches.",
    customSynopsis = {
      "",
      "NAME [FROM] [--expires-in D] [--expires-when-idle D]",
      "--set-lifetime NAME [--expires-in D] [--expires-when-idle D]",
      "--unset-lifetime NAME",
      "-d NAME",
      "--restore NAME"
    },
    description = {
      "A new branch starts at FROM, or at the current ref, and copies no data. An engine works on"
          + " it by giving its name as the `warehouse` setting.",
      "Deleting a branch deletes no files, and its reflog stays. Whether it was deleted or has"
          + " expired, --restore brings it back until `moraine gc` finds it past retention."
    },
    footer = {
      "moraine branch etl/2026-12-25",
      "# Branch from main as it stood at a past moment",
      "moraine branch investigate main@2026-12-24T18:00:00Z",
      "moraine branch experiment --expires-when-idle 14d",
      "moraine branch -d etl/2026-12-25",
      "moraine branch --restore etl/2026-12-25"
    })
public final class BranchCommand implements Subcommand {
  @Parameters(index = "0", arity = "0..1", paramLabel = "BRANCH")
  @Nullable String name;

  @Parameters(index = "1", arity = "0..1", paramLabel = "FROM")
  @Nullable String from;

  @Option(
      names = {"-d", "-D", "--delete"},
      description = "Delete the branch, whether or not it is merged.")
  boolean delete;

  @Option(
      names = "--restore",
      description = "Bring a deleted branch back, at the commit that it last had.")
  boolean restore;

  @Option(
      names = "--set-lifetime",
      description = "Give an existing branch this lifetime, in place of its own or the policy's.")
  boolean setLifetime;

  @Option(
      names = "--unset-lifetime",
      description = "Remove the branch's own lifetime. One that the policy gives it then applies.")
  boolean unsetLifetime;

  @Mixin LifetimeOptions lifetimeOptions = new LifetimeOptions();

  @Mixin OverrideOption override = new OverrideOption();

  @Override
  public void run(Context context) {
    context.heed(override);
    var branches = new RefActions(context, RefType.BRANCH);
    Optional<Lifetime> lifetime = lifetimeOptions.lifetime();
    checkUsage(lifetime);
    if (delete) {
      branches.delete(name, from);
    } else if (restore) {
      branches.restore(name, from);
    } else if (setLifetime) {
      String branch = context.revision(branches.oneName("--set-lifetime", name, from));
      printLifetime(context.client().setLifetime(branch, lifetime.orElseThrow()), context);
    } else if (unsetLifetime) {
      String branch = context.revision(branches.oneName("--unset-lifetime", name, from));
      printLifetime(context.client().unsetLifetime(branch), context);
    } else if (name != null) {
      branches.create(name, from, lifetime);
    } else {
      branches.list();
    }
  }

  private void checkUsage(Optional<Lifetime> lifetime) {
    String hint = "See `moraine branch --help`.";
    if (Stream.of(delete, restore, setLifetime, unsetLifetime).filter(given -> given).count() > 1) {
      throw Failure.usage(
          "Give only one of --delete, --restore, --set-lifetime and --unset-lifetime", hint);
    } else if (setLifetime && lifetime.isEmpty()) {
      throw Failure.usage(
          "--set-lifetime needs --expires-in, --expires-at or --expires-when-idle", hint);
    } else if (lifetime.isPresent() && (name == null || delete || restore || unsetLifetime)) {
      throw Failure.usage(
          "A lifetime goes with a new branch's name, or with --set-lifetime NAME", hint);
    }
  }

  private static void printLifetime(Ref branch, Context context) {
    Output output = context.output();
    Expiry expiry = branch.expiry();
    String text = expiry == null ? "does not expire" : LifetimeOptions.describe(expiry);
    output.resultLine(branch, "Branch ", RefActions.styled(branch), " ", text);
  }
}

package io.moraine.cli.merge;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.MessageOption;
import io.moraine.cli.output.Words;
import io.moraine.client.api.IsolationLevel;
import io.moraine.client.api.MergeResult;
import io.moraine.client.api.PickRequest;
import io.moraine.client.api.Side;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** What {@code revert} and {@code cherry-pick} share: one commit, applied to the current ref. */
final class PickOptions {
  @Parameters(paramLabel = "REV")
  String revision = "";

  @Mixin TargetOptions target = new TargetOptions();
  @Mixin IsolationOption isolation = new IsolationOption();
  @Mixin SideOptions sides = new SideOptions();
  @Mixin MessageOption message = new MessageOption();
  @Mixin CheckOptions checks = new CheckOptions();

  void apply(
      Context context,
      String command,
      BiFunction<String, String, Wording> wording,
      Function<PickRequest, MergeResult> send) {
    IsolationLevel level = isolation.level();
    Map<String, Side> resolutions = sides.resolutions();
    String branch = context.currentRef().name();
    // By the time that a suggested command is pasted, HEAD~1 may name another commit.
    String commit = Words.shortId(context.client().commit(context.revision(revision)).id());
    var request =
        new PickRequest(
            commit, branch, target.dryRun, target.expected, level, resolutions, message.text());
    Arguments again =
        new Arguments(command, commit, "--ref", branch)
            .option("--isolation", isolation.name)
            .option("-m", message.text())
            .and(target.words())
            .and(sides.words());
    new MergeReport(context, wording.apply(commit, branch), target, again)
        .run(checks, () -> send.apply(request));
  }
}

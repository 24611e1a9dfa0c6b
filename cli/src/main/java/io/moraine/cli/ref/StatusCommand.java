package io.moraine.cli.ref;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.CurrentRef.Origin;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.history.CommitView;
import io.moraine.cli.history.DiffView;
import io.moraine.cli.history.Diffs;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.Words;
import io.moraine.client.MoraineClient;
import io.moraine.client.api.Commit;
import io.moraine.client.api.Comparison;
import io.moraine.client.api.Diff;
import io.moraine.client.api.EntryDiff;
import io.moraine.client.api.Expiry;
import io.moraine.client.api.PageRequest;
import io.moraine.client.api.Ref;
import io.moraine.client.api.ServerInfo;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

/** {@code moraine status}. */
@Command(
    name = "status",
    header = "Show the current ref, and what it changed since it left main.",
    customSynopsis = "",
    description =
        "Counts the commits ahead of and behind the default branch, and lists the tables that"
            + " changed since the merge base: what a merge would publish.",
    footer = {"moraine status", "moraine status --ref etl"})
public final class StatusCommand implements Subcommand {
  private static final int MAX_LISTED = 50;

  /**
   * The result as JSON.
   *
   * @param changes absent if the merge base is past retention
   */
  record Status(
      String url,
      ServerInfo server,
      Position ref,
      Commit head,
      long ahead,
      long behind,
      String mergeBase,
      @Nullable List<EntryDiff> changes,
      boolean moreChanges,
      @Nullable Expiry expiry) {}

  @Override
  public void run(Context context) {
    MoraineClient client = context.client();
    Position position = Position.find(context, context.currentRef().name());
    String head = position.commit();
    String trunk = context.server().defaultBranch();
    // The default branch is compared by id, or a commit in between would put it behind itself.
    Comparison comparison = client.compare(position.name().equals(trunk) ? head : trunk, head);
    String base = comparison.mergeBases().get(0);
    Optional<Diff> diff =
        comparison.ahead() == 0
            ? Optional.of(new Diff(base, head, List.of(), null))
            : Diffs.ifRetained(() -> client.diff(base, head, PageRequest.first(MAX_LISTED)));
    var status =
        new Status(
            context.url().toString(),
            context.server(),
            position,
            client.commit(head),
            comparison.ahead(),
            comparison.behind(),
            base,
            diff.map(Diff::items).orElse(null),
            diff.map(Diff::nextPageToken).isPresent(),
            context.findRef(position.name()).map(Ref::expiry).orElse(null));
    context.output().result(status, () -> print(status, context));
  }

  private static void print(Status status, Context context) {
    Output output = context.output();
    Origin origin = context.currentRef().origin();
    boolean overridden = origin == Origin.OPTION || origin == Origin.ENVIRONMENT;
    output.line("On ", status.ref().label(), overridden ? ", from " + origin.label() : "");
    output.line("Server: ", status.url());
    output.line("Head:   ", CommitView.summary(status.head()));
    if (status.expiry() != null) {
      output.line("It ", LifetimeOptions.describe(status.expiry()));
    }
    String trunk = status.server().defaultBranch();
    if (status.ref().name().equals(trunk)) {
      return;
    }
    output.line();
    output.line(distance(status, trunk));
    if (status.changes() == null) {
      output.line("The merge base, ", Words.commit(status.mergeBase()), ", is past retention.");
      output.line(
          "To see what a merge would publish: ",
          context.suggest("merge", status.ref().name(), "--into", trunk, "--dry-run"));
    } else if (!status.changes().isEmpty()) {
      output.line("Changes since the merge base, ", Words.commit(status.mergeBase()), ":");
      output.lines(DiffView.summary(status.changes()));
    }
    if (status.moreChanges()) {
      String range = trunk + "..." + status.ref().name();
      output.line("  and more: ", context.suggest("diff", "--stat", range));
    }
  }

  private static String distance(Status status, String trunk) {
    String ahead = Words.count(status.ahead(), "commit") + " ahead of " + trunk;
    if (status.behind() == 0) {
      return status.ahead() == 0 ? "Up to date with " + trunk : ahead;
    }
    return status.ahead() == 0
        ? Words.count(status.behind(), "commit") + " behind " + trunk
        : ahead + ", " + Words.number(status.behind()) + " behind";
  }
}

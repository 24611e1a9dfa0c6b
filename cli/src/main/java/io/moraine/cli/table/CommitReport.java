package io.moraine.cli.table;

import io.moraine.cli.command.Context;
import io.moraine.cli.history.DiffView;
import io.moraine.cli.history.Diffs;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.Words;
import io.moraine.client.MoraineClient;
import io.moraine.client.api.Commit;
import io.moraine.client.api.EntryDiff;
import io.moraine.client.api.PageRequest;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Tells which commit a command made on the current branch, and what it changed. */
public final class CommitReport {
  private static final int PAGE_SIZE = 20;

  private CommitReport() {}

  /**
   * The result with {@code --json}.
   *
   * @param commit absent if there was nothing to change
   */
  record Result(String branch, @Nullable Commit commit, List<EntryDiff> changes) {}

  /**
   * Runs a write through the Iceberg catalog, whose replies name no commit, and finds its commit.
   *
   * @param name of the table, view or namespace before the write
   * @param write returns whether it asked for a change
   */
  public static void writeAndPrint(Context context, String name, BooleanSupplier write) {
    MoraineClient client = context.client();
    String branch = context.currentRef().name();
    String before = client.commit(branch).id();
    Optional<Commit> made = Optional.empty();
    if (write.getAsBoolean()) {
      made =
          MoraineClient.<Commit>all(
                  page -> client.log(branch, new PageRequest(PAGE_SIZE, page.pageToken())))
              .takeWhile(commit -> !commit.id().equals(before))
              .filter(commit -> isOwn(context, commit, name))
              .findFirst();
    }
    if (made.isPresent()) {
      print(context, made.get());
    } else {
      Output output = context.output();
      output.resultLine(
          new Result(branch, null, List.of()), "Nothing to do for ", name, " on ", branch);
    }
  }

  public static void print(Context context, Commit commit) {
    String branch = context.currentRef().name();
    List<EntryDiff> changes = changes(context, commit);
    Output output = context.output();
    output.result(
        new Result(branch, commit, changes),
        () -> {
          output.line(
              "[", branch, " ", Words.commit(commit.id()), "] ", Words.subject(commit.message()));
          boolean isEdit = changes.size() == 1 && changes.get(0).change().equals("modified");
          output.lines(isEdit ? DiffView.details(changes) : DiffView.summary(changes));
          if (changes.size() == 1 && changes.get(0).change().equals("dropped")) {
            suggestRestore(context, commit, changes.get(0));
          }
        });
  }

  private static void suggestRestore(Context context, Commit commit, EntryDiff dropped) {
    String parent = Words.shortId(commit.parents().get(0));
    String branch = context.currentRef().name();
    context
        .output()
        .hint(
            "To bring it back: ",
            dropped.kind().equals("namespace")
                ? context.suggest("revert", Words.shortId(commit.id()), "--ref", branch)
                : context.suggest("restore", dropped.name(), "--from", parent, "--ref", branch));
  }

  private static boolean isOwn(Context context, Commit commit, String name) {
    return commit.parents().size() == 1
        && commit.author().equals(context.author())
        && changes(context, commit).stream()
            .anyMatch(diff -> name.equals(diff.name()) || name.equals(diff.previousName()));
  }

  private static List<EntryDiff> changes(Context context, Commit commit) {
    return Diffs.fetch(context.client(), commit.parents().get(0), commit.id(), null).items();
  }
}

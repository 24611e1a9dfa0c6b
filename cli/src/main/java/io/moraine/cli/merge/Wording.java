package io.moraine.cli.merge;

import io.moraine.cli.output.Line;
import io.moraine.cli.output.Style;
import java.util.function.Function;

/**
 * The words in which one operation's report differs from another's.
 *
 * @param target the branch that moves
 * @param object follows the verb, given the short id of the source commit
 * @param nothingToDo the whole report, when the target stays as it is
 */
record Wording(
    String target,
    String verb,
    String pastVerb,
    Function<Line, Line> object,
    String nothingToDo,
    Party ours,
    Party theirs) {

  /**
   * One side of a conflict.
   *
   * @param label stands before its commit
   * @param wayOut the title of the command that chooses it
   */
  record Party(String label, String wayOut) {}

  static Wording merge(String source, String target) {
    return new Wording(
        target,
        "merge",
        "Merged",
        id -> Line.of(source, " (", id, ") into ", Style.BRANCH.of(target)),
        upToDate(target, source),
        keeping("ours (" + target + ")", target),
        taking("theirs (" + source + ")", source));
  }

  static Wording revert(String commit, String target) {
    return new Wording(
        target,
        "revert",
        "Reverted",
        id -> Line.of(id, " on ", Style.BRANCH.of(target)),
        "Nothing to revert: " + commit + " has nothing left to undo on " + target,
        keeping("later", target),
        new Party("undoing", "To go back to before it, losing the later changes too:"));
  }

  static Wording cherryPick(String commit, String target) {
    return new Wording(
        target,
        "pick",
        "Picked",
        id -> Line.of(id, " onto ", Style.BRANCH.of(target)),
        "Nothing to pick: " + commit + " brings nothing new to " + target,
        keeping("ours (" + target + ")", target),
        taking("theirs (picked)", commit));
  }

  /** The server's messages call the new base the target, as that is where the commits land. */
  static Wording rebase(String onto, String branch) {
    return new Wording(
        branch,
        "rebase",
        "Rebased",
        id -> Line.of(Style.BRANCH.of(branch), " onto ", onto, " (", id, ")"),
        upToDate(branch, onto),
        keeping("target (" + onto + ")", onto),
        taking("source (" + branch + ")", branch));
  }

  static Wording restore(String from, String target) {
    return new Wording(
        target,
        "restore",
        "Restored",
        id -> Line.of("from ", from, " (", id, ") on ", Style.BRANCH.of(target)),
        "Nothing to restore: " + target + " has the same as " + from,
        keeping("now", target),
        taking("restoring", from));
  }

  private static String upToDate(String branch, String other) {
    return "Already up to date: " + branch + " has every commit of " + other;
  }

  private static Party keeping(String label, String revision) {
    return new Party(label, "To keep what " + revision + " has:");
  }

  private static Party taking(String label, String revision) {
    return new Party(label, "To take what " + revision + " has:");
  }
}

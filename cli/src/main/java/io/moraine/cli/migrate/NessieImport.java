package io.moraine.cli.migrate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Failure;
import io.moraine.cli.output.Grid;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.Words;
import io.moraine.client.MoraineClient;
import io.moraine.client.api.ApiError;
import io.moraine.client.api.Entry;
import io.moraine.client.api.Ref;
import io.moraine.client.api.RefType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.Reference;

/**
 * One run of {@code import nessie}. It is apart from the command, whose class every run of the CLI
 * loads, also without Nessie's client on the class path.
 */
final class NessieImport {
  private final ImportNessieCommand command;

  /**
   * The result with {@code --json}.
   *
   * @param commits how many of Nessie's were new
   */
  record Result(
      String source,
      int commits,
      List<RefMoves.Outcome> refs,
      List<Problems.Problem> skipped,
      List<String> warnings) {}

  NessieImport(ImportNessieCommand command) {
    this.command = command;
  }

  void run(Context context) {
    MoraineClient client = context.client();
    String target = context.currentRef().name();
    String base = client.commit(target).id();
    List<Ref> refs = MoraineClient.<Ref>all(client::refs).toList();
    if (refs.stream().noneMatch(ref -> ref.name().equals(target) && ref.type() == RefType.BRANCH)) {
      throw new Failure(
          "READ_ONLY_REVISION",
          target + " is not a branch, so it is read-only",
          "Make a branch there: " + context.suggest("switch", "-c", "NAME", target));
    }
    try (var nessie = new NessieSource(command.address, command.catalog.properties());
        var history = new ImportedHistory(client, nessie.label(), base, refs)) {
      var problems = new Problems();
      var moves = new RefMoves(context, history, refs, target);
      List<RefMoves.Head> heads = heads(nessie, target, moves, problems);
      var changes =
          new NessieChanges(nessie, command.options, new FileChecks(context, command.options));
      var plan = new NessiePlan(nessie, changes, history, heads, problems, context.output());
      if (!history.has(nessie.root())) {
        requireFreeNames(context, base, plan);
      }
      requireRetained(history, plan, heads, moves, context.output());
      command.options.refuseUnlessSkipped(problems, context.output());
      List<RefMoves.Outcome> outcomes =
          command.options.dryRun
              ? heads.stream().map(head -> moves.rehearse(head, plan::makes)).toList()
              : land(context.output(), nessie, history, plan, heads, moves);
      print(
          context,
          new Result(
              nessie.label(),
              (int) plan.steps().stream().filter(step -> !step.node().parents().isEmpty()).count(),
              outcomes,
              problems.list(),
              plan.warnings()),
          problems);
    }
  }

  /** The default branch comes first. */
  private List<RefMoves.Head> heads(
      NessieSource nessie, String target, RefMoves moves, Problems problems) {
    List<Reference> all = nessie.references();
    for (String name : command.only) {
      if (all.stream().noneMatch(ref -> ref.getName().equals(name))) {
        throw new Failure("REF_NOT_FOUND", "Nessie has no branch or tag " + name, null);
      }
    }
    List<RefMoves.Head> heads = new ArrayList<>();
    for (Reference ref : all) {
      RefType type = ref.getType() == Reference.ReferenceType.TAG ? RefType.TAG : RefType.BRANCH;
      String id = requireNonNull(ref.getHash());
      if (ref.getName().equals(nessie.defaultBranch())) {
        heads.add(0, new RefMoves.Head(ref.getName(), target, type, id));
      } else if (command.only.isEmpty() || command.only.contains(ref.getName())) {
        var head = new RefMoves.Head(ref.getName(), command.prefix + ref.getName(), type, id);
        moves
            .obstacleTo(head)
            .ifPresentOrElse(
                error -> problems.add(word(type), head.name(), error), () -> heads.add(head));
      }
    }
    return heads;
  }

  private static void requireRetained(
      ImportedHistory history,
      NessiePlan plan,
      List<RefMoves.Head> heads,
      RefMoves moves,
      Output output) {
    var expired = new Problems();
    heads.forEach(
        head ->
            moves
                .whyTooLate(head)
                .ifPresent(error -> expired.add(word(head.type()), head.name(), error)));
    plan.steps().stream()
        .flatMap(step -> step.node().parents().stream())
        .distinct()
        .filter(history::has)
        .forEach(
            id ->
                history
                    .whyUnusable(id)
                    .ifPresent(error -> expired.add("commit", Words.shortId(id), error)));
    expired.requireNone(
        output, ImportCommand.NOTHING_IMPORTED, "A run builds on the commits of the one before.");
  }

  /** The merge would find these too, but only after the commits were made. */
  private static void requireFreeNames(Context context, String base, NessiePlan plan) {
    Set<String> names = plan.relationNames();
    var taken = new Problems();
    MoraineClient.<Entry>all(page -> context.client().entries(base, page))
        .filter(entry -> !entry.kind().equals("namespace") && names.contains(entry.name()))
        .forEach(
            entry ->
                taken.add(
                    entry.kind(),
                    entry.name(),
                    ApiError.of(
                        "NAME_TAKEN",
                        "Nessie and " + context.currentRef().name() + " both have that name",
                        null)));
    taken.requireNone(
        context.output(),
        ImportCommand.NOTHING_IMPORTED,
        "Rename these here, or import on a branch that lacks them.");
  }

  private List<RefMoves.Outcome> land(
      Output output,
      NessieSource nessie,
      ImportedHistory history,
      NessiePlan plan,
      List<RefMoves.Head> heads,
      RefMoves moves) {
    int done = 0;
    for (NessieChanges.Step step : plan.steps()) {
      output.progress(
          "Making commit ", Words.number(++done), " of ", Words.number(plan.steps().size()));
      history.add(step, messageOf(nessie, step.node().id()));
    }
    return heads.stream()
        .map(
            head ->
                moves.move(
                    head,
                    requireNonNullElse(
                        command.message.text(),
                        "Import %s from %s".formatted(head.nessieName(), nessie.label()))))
        .toList();
  }

  private static String messageOf(NessieSource nessie, String id) {
    if (id.equals(nessie.root())) {
      return "Start the import from " + nessie.label();
    }
    CommitMeta commit = nessie.commit(id);
    return "Import Nessie's commit %s: %s\n\nIts author was %s, at %s."
        .formatted(
            Words.shortId(id),
            Words.shortened(Words.subject(commit.getMessage()), 200),
            Words.shortened(Objects.toString(commit.getAuthor(), "not recorded"), 200),
            commit.getCommitTime());
  }

  private void print(Context context, Result result, Problems problems) {
    Output output = context.output();
    List<RefMoves.Outcome> changed =
        result.refs().stream().filter(ref -> !ref.action().equals("unchanged")).toList();
    output.result(
        result,
        () -> {
          output.line(
              changed.isEmpty()
                  ? "Nothing new in "
                  : (command.options.dryRun ? "Would import " : "Imported ")
                      + Words.count(result.commits(), "commit")
                      + " from ",
              result.source());
          Grid grid = new Grid().indented(2);
          changed.forEach(
              ref ->
                  grid.row(
                      ref.action(),
                      word(ref.type()),
                      ref.name(),
                      ref.commit() == null ? "" : Words.commit(ref.commit())));
          output.lines(grid.lines());
          problems.warnSkipped(output);
          result.warnings().forEach(output::warning);
          if (!command.options.dryRun && !changed.isEmpty()) {
            output.hint(ImportCommand.CLEAN_UP_WARNING);
          }
          for (RefMoves.Outcome ref : changed) {
            if (ref.problem() != null && ref.heldOn() != null) {
              output.error(
                  "What is new for ",
                  ref.name(),
                  " waits on the branch ",
                  ref.heldOn(),
                  ". ",
                  ref.problem().message());
              output.hint(
                  "See why, and settle it: ",
                  context.suggest("merge", ref.heldOn(), "--into", ref.name()));
            }
          }
        });
    Optional<ApiError> refusal =
        changed.stream().flatMap(ref -> Stream.ofNullable(ref.problem())).findFirst();
    if (refusal.isPresent()) {
      throw Failure.shown(refusal.get().code());
    }
  }

  private static String word(RefType type) {
    return type.name().toLowerCase(Locale.ROOT);
  }
}

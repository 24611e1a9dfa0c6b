package io.moraine.cli.migrate;

import io.moraine.cli.output.Output;
import io.moraine.cli.output.Words;
import io.moraine.client.api.ImportEntry;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The commits that a set of Nessie's heads needs here, checked before any is made. */
final class NessiePlan {
  private final List<NessieChanges.Step> steps = new ArrayList<>();
  private final Set<String> warnings = new LinkedHashSet<>();
  private final Set<String> toBeMade = new HashSet<>();

  /** What a head lacks is a problem. What only an earlier commit lacks is a warning. */
  NessiePlan(
      NessieSource nessie,
      NessieChanges changes,
      ImportedHistory history,
      List<RefMoves.Head> heads,
      Problems problems,
      Output output) {
    Map<String, List<String>> namesAt =
        heads.stream()
            .collect(
                Collectors.groupingBy(
                    RefMoves.Head::id,
                    LinkedHashMap::new,
                    Collectors.mapping(RefMoves.Head::nessieName, Collectors.toList())));
    Map<String, List<String>> parents =
        nessie.history(
            namesAt.keySet(),
            history::has,
            count -> output.progress("Reading Nessie's history: ", Words.count(count, "commit")));
    for (ForkGraph.Node node : ForkGraph.of(parents, namesAt.keySet())) {
      output.progress("Reading Nessie's commit ", Words.shortId(node.id()));
      List<String> refs = namesAt.getOrDefault(node.id(), List.of());
      NessieChanges.Step step;
      if (history.has(node.id())) {
        List<String> lacking = history.leftOutOf(node.id());
        changes.recall(node.id(), lacking);
        if (lacking.isEmpty() || refs.isEmpty()) {
          continue;
        }
        step = changes.stepTo(new ForkGraph.Node(node.id(), List.of(node.id())));
      } else {
        step = changes.stepTo(node);
        if (node.parents().contains(nessie.root()) && history.has(nessie.root())) {
          warnings.add(
              "Nessie's commit %s forks from before the earlier imports, so its tables may conflict in a merge"
                  .formatted(Words.shortId(node.id())));
        }
      }
      if (!history.has(node.id()) || !step.entries().isEmpty()) {
        steps.add(step);
        toBeMade.add(node.id());
      }
      report(step, refs, problems);
    }
  }

  private void report(NessieChanges.Step step, List<String> refs, Problems problems) {
    warnings.addAll(step.losses());
    for (NessieChanges.Omission omission : step.omissions()) {
      refs.forEach(
          ref -> problems.add(omission.kind(), omission.name() + "@" + ref, omission.reason()));
      if (refs.isEmpty()) {
        warnings.add(
            "%s is left out where branches fork, at Nessie's commit %s, so merges of it may conflict. %s"
                .formatted(
                    omission.name(), Words.shortId(step.node().id()), omission.reason().message()));
      }
    }
  }

  /** Each after its parents. */
  List<NessieChanges.Step> steps() {
    return steps;
  }

  List<String> warnings() {
    return List.copyOf(warnings);
  }

  boolean makes(String nessieCommit) {
    return toBeMade.contains(nessieCommit);
  }

  /** The tables and views that any of the commits changes. */
  Set<String> relationNames() {
    return steps.stream()
        .flatMap(step -> step.entries().stream())
        .filter(entry -> !entry.kind().equals("namespace"))
        .map(ImportEntry::name)
        .collect(Collectors.toSet());
  }
}

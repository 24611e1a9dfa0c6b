package io.moraine.core.policy;

import io.moraine.core.revision.Glob;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Rules by branch pattern. All that match a branch apply to it, so no rule weakens another. */
public record Policy(Map<Glob, Protection> branches, Housekeeping housekeeping) {
  static final Policy EMPTY = new Policy(Map.of(), Housekeeping.NONE);

  public Protection protectionOf(String branch) {
    Protection all = Protection.NONE;
    for (Map.Entry<Glob, Protection> rule : branches.entrySet()) {
      all = rule.getKey().matches(branch) ? all.and(rule.getValue()) : all;
    }
    return all;
  }

  /** The branches that it names in full, not by a glob. */
  public List<String> namedBranches() {
    return branches.keySet().stream().filter(Glob::isLiteral).map(Glob::text).toList();
  }

  /** What it leaves open that its author may not expect. */
  public List<String> warnings() {
    return Stream.of(uncheckedWrites(), uselessLifespans(), housekeeping.warnings())
        .flatMap(List::stream)
        .toList();
  }

  private List<String> uselessLifespans() {
    return housekeeping.lifespans().stream()
        .map(lifespan -> lifespan.branches().text())
        .filter(pattern -> protectionOf(pattern).isProtected())
        .map("%s is protected, and so never expires"::formatted)
        .toList();
  }

  private List<String> uncheckedWrites() {
    return branches.entrySet().stream()
        .filter(rule -> !rule.getValue().checks().isEmpty())
        .map(rule -> rule.getKey().text())
        .filter(pattern -> protectionOf(pattern).allowsDirectWrites())
        .map(
            "Direct writes to %s are allowed and not checked. Add direct-writes: false to stop them"
                ::formatted)
        .toList();
  }
}

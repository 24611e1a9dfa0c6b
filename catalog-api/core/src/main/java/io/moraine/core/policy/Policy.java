package io.moraine.core.policy;

import java.util.List;
import java.util.Map;

/** Rules by branch pattern. All that match a branch apply to it, so no rule weakens another. */
public record Policy(Map<Glob, Protection> branches) {
  static final Policy EMPTY = new Policy(Map.of());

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

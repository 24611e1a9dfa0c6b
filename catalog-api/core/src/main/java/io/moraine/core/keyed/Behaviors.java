package io.moraine.core.keyed;

import io.moraine.core.entry.Name;
import java.util.Map;

/** How a merge or a transplant treats each key that its source has changed. */
public record Behaviors(Behavior byDefault, Map<Name, Behavior> byKey) {
  /** The names are part of Nessie's API. */
  public enum Behavior {
    /** Combine both sides' changes. */
    NORMAL,
    /** Take the source's version. */
    FORCE,
    /** Keep the target's. */
    DROP
  }

  public Behavior of(Name key) {
    return byKey.getOrDefault(key, byDefault);
  }

  boolean areNormal() {
    return byDefault == Behavior.NORMAL && byKey.values().stream().allMatch(byDefault::equals);
  }
}

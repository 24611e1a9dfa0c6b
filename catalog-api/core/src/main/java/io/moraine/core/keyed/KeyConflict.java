package io.moraine.core.keyed;

import io.moraine.core.entry.Name;

/** Why one key keeps a commit from landing. */
public record KeyConflict(Kind kind, Name key, String message) {
  /** The names are part of Nessie's API, and clients branch on them. */
  public enum Kind {
    KEY_EXISTS,
    KEY_DOES_NOT_EXIST,
    PAYLOAD_DIFFERS,
    CONTENT_ID_DIFFERS,
    VALUE_DIFFERS,
    NAMESPACE_ABSENT,
    NOT_A_NAMESPACE,
    NAMESPACE_NOT_EMPTY
  }
}

package io.moraine.core.audit;

import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.ref.Ref;
import java.util.List;

/**
 * What is asked to be published, without the state of the target.
 *
 * @param choices whatever else decides the result, such as the sides chosen, in a fixed order
 */
public record Proposal(Kind kind, Hash source, List<String> choices) {
  /** The operation. */
  public enum Kind {
    MERGE,
    REVERT,
    PICK,
    RESTORE
  }

  /**
   * What a reported result is bound to. It outlasts new commits on the target, which would
   * otherwise starve every slow check, but not a reset of it.
   */
  Hash fingerprint(Ref target) {
    return Hash.of(
        new Encoder()
            .text(kind.name())
            .hash(source)
            .list(choices, Encoder::text)
            .text(target.name().value())
            .number(target.lineage())
            .toBytes());
  }
}

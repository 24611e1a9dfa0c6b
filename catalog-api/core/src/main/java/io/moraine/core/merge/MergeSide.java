package io.moraine.core.merge;

/** A side of a merge: ours is the target, and theirs is the source. */
public enum MergeSide {
  OURS,
  THEIRS
}

package io.moraine.core.job;

/** Jobs of one lane run one after the other. */
public enum Lane {
  /** For jobs that read files, of which each may fill the heap that jobs are allowed. */
  HEAVY,
  /** For jobs that touch only metadata, and should not wait for hours behind the others. */
  LIGHT
}

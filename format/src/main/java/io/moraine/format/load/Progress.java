package io.moraine.format.load;

/** Hears how far a load is. It is called often, and from more than one thread. */
public interface Progress {
  /** The stages, in order. A load can start again from the first. */
  enum Stage {
    SURVEYING,
    LOADING,
    WRITING_SORTED,
    COMMITTING
  }

  /** The share is from 0 to 1. */
  void update(Stage stage, double share, long rows);
}

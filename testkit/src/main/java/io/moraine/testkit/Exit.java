package io.moraine.testkit;

/**
 * How a process ended.
 *
 * @param out all that it wrote to standard output
 * @param err all that it wrote to standard error
 */
public record Exit(int code, String out, String err) {
  /** Standard output, then standard error. */
  public String output() {
    return out + err;
  }
}

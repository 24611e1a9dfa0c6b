package io.moraine.client.api;

import org.jspecify.annotations.Nullable;

/**
 * Points a branch at another revision.
 *
 * @param expected refuse unless the branch is at this commit
 */
public record ResetRequest(String branch, String to, @Nullable String expected) {
  public static ResetRequest of(String branch, String to) {
    return new ResetRequest(branch, to, null);
  }

  public ResetRequest withExpected(String commit) {
    return new ResetRequest(branch, to, commit);
  }
}

package io.moraine.core.ref;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.versionstore.encoding.Hash;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A caller's statement of where a revision stands. */
public final class ExpectedCommit {
  private static final Pattern COMMIT_ID = Pattern.compile("[0-9a-fA-F]{7,64}");

  private ExpectedCommit() {}

  /** Takes only ids, as a name would resolve to wherever it has moved and so always match. */
  public static void check(String revision, Hash actual, @Nullable String expected) {
    if (expected == null) {
      return;
    }
    if (!COMMIT_ID.matcher(expected).matches()) {
      throw CatalogException.invalid(
          "An expected commit is an id, or at least its first 7 digits, not '%s'"
              .formatted(expected));
    }
    if (!actual.toString().startsWith(expected.toLowerCase(Locale.ROOT))) {
      throw new CatalogException(
              ErrorCode.BRANCH_MOVED,
              "%s has moved: expected %s, found %s"
                  .formatted(
                      revision,
                      expected.substring(0, Math.min(12, expected.length())),
                      actual.abbreviated()))
          .withHint("Look at what has changed, then try again with the new commit.");
    }
  }
}

package io.moraine.versionstore.ref;

import io.moraine.versionstore.encoding.Bytes;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The name of a branch or tag: Git's rules, and none of the characters that revisions use. */
public record RefName(String value) {
  private static final Pattern COMMIT_ID = Pattern.compile("[0-9a-fA-F]{64}");

  public RefName {
    String problem = problemOf(value);
    if (problem != null) {
      throw new IllegalArgumentException(
          "'%s' is not a valid branch or tag name: %s".formatted(value, problem));
    }
  }

  public static boolean isValid(String value) {
    return problemOf(value) == null;
  }

  private static @Nullable String problemOf(String value) {
    if (value.isEmpty()) {
      return "it is empty";
    }
    for (int at = 0, c; at < value.length(); at += Character.charCount(c)) {
      c = value.codePointAt(at);
      if (Character.isISOControl(c)
          || Character.isSpaceChar(c)
          || Character.getType(c) == Character.SURROGATE) {
        return "it holds a space or a control character";
      }
      if ("~^:?*[\\@+".indexOf(c) >= 0) {
        return "it holds '%c'".formatted(c);
      }
    }
    if (value.contains("..") || value.startsWith("-") || value.endsWith(".")) {
      return "it holds '..', starts with '-' or ends with '.'";
    }
    for (String part : value.split("/", -1)) {
      if (part.isEmpty() || part.startsWith(".") || part.endsWith(".lock")) {
        return "a part between slashes is empty, starts with '.' or ends with '.lock'";
      }
    }
    if (value.equals("HEAD") || COMMIT_ID.matcher(value).matches()) {
      return "it would be taken for a commit";
    }
    return null;
  }

  Bytes key() {
    return Bytes.utf8(value);
  }

  @Override
  public String toString() {
    return value;
  }
}

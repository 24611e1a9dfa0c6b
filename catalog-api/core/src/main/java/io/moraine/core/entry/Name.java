package io.moraine.core.entry;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.Limit;
import io.moraine.core.error.Limits;
import io.moraine.versionstore.encoding.Decoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The path of a namespace, table or view. The empty path is the catalog's top level. */
public record Name(List<String> parts) {
  public static final Name TOP = new Name(List.of());

  private static final Pattern PART =
      Pattern.compile("\\G(?:`((?:[^`]++|``)++)`|([^.`]++))(?:\\.(?!\\z)|\\z)");

  public Name {
    for (String part : parts) {
      if (part == null || part.isEmpty()) {
        throw CatalogException.invalid("A name cannot be empty or have an empty part");
      }
      // Keys use control characters as separators, and UTF-8 has no bytes for half a pair.
      if (holdsControlOrHalfAPair(part)) {
        throw CatalogException.invalid("A name cannot hold control characters or broken Unicode");
      }
    }
    parts = List.copyOf(parts);
  }

  private static boolean holdsControlOrHalfAPair(String part) {
    for (int at = 0, c; at < part.length(); at += Character.charCount(c)) {
      c = part.codePointAt(at);
      if (Character.isISOControl(c) || Character.getType(c) == Character.SURROGATE) {
        return true;
      }
    }
    return false;
  }

  public static Name of(String... parts) {
    return new Name(Arrays.asList(parts));
  }

  /** Reads a stored list of parts. */
  public static Name decode(Decoder in) {
    return in.valid("name", () -> new Name(in.list(Decoder::text)));
  }

  /** Reads what {@link #toString} writes. */
  public static Name parse(String text) {
    List<String> parts = new ArrayList<>();
    Matcher matcher = PART.matcher(text);
    int end = 0;
    while (matcher.find()) {
      parts.add(matcher.group(1) == null ? matcher.group(2) : matcher.group(1).replace("``", "`"));
      end = matcher.end();
    }
    if (parts.isEmpty() || end < text.length()) {
      throw CatalogException.invalid("'%s' is not a valid name".formatted(text))
          .withHint(
              "Join the parts with dots, and put a part that holds a dot in backticks:"
                  + " sales.`v1.2`");
    }
    return new Name(parts);
  }

  public boolean isTop() {
    return parts.isEmpty();
  }

  public Name parent() {
    return new Name(parts.subList(0, parts.size() - 1));
  }

  public Name child(String part) {
    List<String> longer = new ArrayList<>(parts);
    longer.add(part);
    return new Name(longer);
  }

  /** Whether this is the namespace itself, or lies at any depth below it. */
  public boolean isWithin(Name namespace) {
    return parts.size() >= namespace.parts.size()
        && parts.subList(0, namespace.parts.size()).equals(namespace.parts);
  }

  public String last() {
    return parts.get(parts.size() - 1);
  }

  /** Refuses what may be looked up, but not given to something new. */
  public void checkNew(EntryKind kind, Limits limits) {
    limits.check(
        Limit.NAMESPACE_DEPTH,
        parts.size() - (kind == EntryKind.NAMESPACE ? 0 : 1),
        "The namespace's depth");
    parts.forEach(part -> limits.checkBytes(Limit.NAME_BYTES, part, "The name's size"));
    if (parts.contains(".") || parts.contains("..")) {
      throw CatalogException.invalid("'.' and '..' cannot be names, as no URL can reach them");
    }
    if (kind != EntryKind.NAMESPACE && last().contains("@")) {
      throw CatalogException.invalid("The name of a %s cannot hold '@': %s".formatted(kind, this))
          .withHint("NAME@REVISION reads a table at another revision.");
    }
  }

  /** Dotted, with backticks around a part that holds a dot or a backtick. */
  @Override
  public String toString() {
    return parts.stream()
        .map(
            part ->
                part.contains(".") || part.contains("`")
                    ? "`" + part.replace("`", "``") + "`"
                    : part)
        .collect(Collectors.joining("."));
  }
}

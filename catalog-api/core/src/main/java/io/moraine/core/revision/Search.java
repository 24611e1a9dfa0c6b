package io.moraine.core.revision;

import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A text to look for in names, whatever their case. The empty text is in every name. */
public record Search(String text) {
  public static final Search ANY = new Search("");

  public static Search of(@Nullable String text) {
    return text == null ? ANY : new Search(text);
  }

  public boolean finds(String name) {
    return IntStream.rangeClosed(0, name.length() - text.length())
        .anyMatch(at -> name.regionMatches(true, at, text, 0, text.length()));
  }
}

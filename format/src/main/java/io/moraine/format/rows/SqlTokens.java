package io.moraine.format.rows;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The tokens of an SQL condition, to be taken from the front. */
final class SqlTokens {
  /** The kinds of token, in the order in which they are tried. */
  enum Kind {
    NUMBER("[+-]?+(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][+-]?+\\d++)?+(?![\\p{L}_])"),
    WORD("[\\p{L}_][\\p{L}\\p{M}\\p{N}_]*+"),
    STRING("'(?:[^']++|'')*+'"),
    QUOTED_NAME("\"(?:[^\"]++|\"\")++\"|`(?:[^`]++|``)++`"),
    SYMBOL("<>|[<>!]=|\\S");

    private final Pattern pattern;

    Kind(String regex) {
      pattern = Pattern.compile(regex);
    }
  }

  private record Token(Kind kind, String text) {}

  private final Deque<Token> rest = new ArrayDeque<>();

  SqlTokens(String text) {
    for (int at = 0; at < text.length(); ) {
      at = read(text, at);
    }
  }

  private int read(String text, int at) {
    for (Kind kind : Kind.values()) {
      Matcher matcher = kind.pattern.matcher(text).region(at, text.length());
      if (matcher.lookingAt()) {
        rest.add(new Token(kind, matcher.group()));
        return matcher.end();
      }
    }
    return at + 1;
  }

  /** Takes the next token if it is this keyword or symbol. */
  boolean take(String word) {
    boolean isNext = !rest.isEmpty() && rest.element().text().equalsIgnoreCase(word);
    if (isNext) {
      rest.remove();
    }
    return isNext;
  }

  /** Takes the next token if it is of this kind, and returns its text without quoting. */
  Optional<String> take(Kind kind) {
    if (rest.isEmpty() || rest.element().kind() != kind) {
      return Optional.empty();
    }
    String text = rest.remove().text();
    if (kind != Kind.STRING && kind != Kind.QUOTED_NAME) {
      return Optional.of(text);
    }
    String quote = text.substring(0, 1);
    return Optional.of(text.substring(1, text.length() - 1).replace(quote + quote, quote));
  }

  void expect(String word) {
    if (!take(word)) {
      throw expected(word);
    }
  }

  void expectEnd() {
    if (!rest.isEmpty()) {
      throw expected("AND, OR or the end");
    }
  }

  IllegalArgumentException expected(String what) {
    return new IllegalArgumentException(
        "expected %s, but found %s"
            .formatted(what, rest.isEmpty() ? "the end" : rest.element().text()));
  }
}

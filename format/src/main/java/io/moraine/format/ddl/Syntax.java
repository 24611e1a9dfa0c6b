package io.moraine.format.ddl;

import io.moraine.format.rows.DataException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A cursor over a type or a column definition. Keywords match in any letter case. */
final class Syntax {
  private static final Pattern QUOTED_NAME =
      Pattern.compile("\"(?:[^\"]++|\"\")++\"|`(?:[^`]++|``)++`");
  private static final Pattern NAME =
      Pattern.compile(QUOTED_NAME.pattern() + "|[^\\s\"'`.,:=<>()\\[\\]]++");
  private static final Pattern STRING = Pattern.compile("'(?:[^']++|'')*+'");
  private static final Pattern WORD = Pattern.compile("\\w++");
  private static final Pattern DIGITS = Pattern.compile("\\d{1,9}+(?!\\d)");
  private static final Pattern BARE_VALUE = Pattern.compile("[^\\s,'\"<>()]++");

  private final String text;
  private final String hint;
  private int at;

  /** The hint goes with every error. */
  Syntax(String text, String hint) {
    this.text = text;
    this.hint = hint;
  }

  /** Takes these keywords or symbols if all of them come next. */
  boolean take(String... words) {
    int start = at;
    for (String word : words) {
      skipSpace();
      Matcher next = WORD.matcher(text).region(at, text.length());
      int end = next.lookingAt() ? next.end() : Math.min(at + 1, text.length());
      if (!text.substring(at, end).equalsIgnoreCase(word)) {
        at = start;
        return false;
      }
      at = end;
    }
    return true;
  }

  void expect(String word) {
    if (!take(word)) {
      throw expected("'" + word + "'");
    }
  }

  private boolean atEnd() {
    skipSpace();
    return at == text.length();
  }

  void expectEnd() {
    if (!atEnd()) {
      throw expected("the end");
    }
  }

  String word(String what) {
    return match(WORD).orElseThrow(() -> expected(what));
  }

  int number() {
    return Integer.parseInt(match(DIGITS).orElseThrow(() -> expected("a number")));
  }

  String name() {
    return unquoted(match(NAME).orElseThrow(() -> expected("a name")));
  }

  /** Names with dots between them. */
  List<String> path() {
    List<String> names = new ArrayList<>();
    do {
      names.add(name());
    } while (take("."));
    return names;
  }

  String string() {
    return unquoted(match(STRING).orElseThrow(() -> expected("text in single quotes")));
  }

  /** Text in single quotes, or a number or word without them. */
  String value() {
    if (take("null")) {
      throw invalid("null is what a column has without a default");
    }
    return match(BARE_VALUE).orElseGet(this::string);
  }

  DataException expected(String what) {
    return invalid(
        "expected %s, but found %s"
            .formatted(what, atEnd() ? "the end" : "'" + text.substring(at) + "'"));
  }

  DataException invalid(String reason) {
    return new DataException("Cannot read '%s': %s".formatted(text, reason), hint);
  }

  private Optional<String> match(Pattern pattern) {
    skipSpace();
    Matcher matcher = pattern.matcher(text).region(at, text.length());
    if (!matcher.lookingAt()) {
      return Optional.empty();
    }
    at = matcher.end();
    return Optional.of(matcher.group());
  }

  private void skipSpace() {
    while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
      at++;
    }
  }

  private static String unquoted(String token) {
    String quote = token.substring(0, 1);
    return "\"'`".contains(quote)
        ? token.substring(1, token.length() - 1).replace(quote + quote, quote)
        : token;
  }

  /** The place of the first such character that is not in a quoted name, or -1. */
  static int indexOutsideQuotes(String text, char wanted) {
    Matcher quoted = QUOTED_NAME.matcher(text);
    for (int i = 0; i < text.length(); i++) {
      if (quoted.region(i, text.length()).lookingAt()) {
        i = quoted.end() - 1;
      } else if (text.charAt(i) == wanted) {
        return i;
      }
    }
    return -1;
  }

  /** Cuts a list at the commas that are outside parentheses and quoted names. */
  static List<String> split(String list) {
    List<String> items = new ArrayList<>();
    int start = 0;
    int depth = 0;
    char quote = 0;
    for (int i = 0; i < list.length(); i++) {
      char c = list.charAt(i);
      if (quote != 0) {
        quote = c == quote ? 0 : quote;
      } else if (c == '"' || c == '`') {
        quote = c;
      } else if (c == '(' || c == ')') {
        depth += c == '(' ? 1 : -1;
      } else if (c == ',' && depth == 0) {
        items.add(list.substring(start, i).strip());
        start = i + 1;
      }
    }
    items.add(list.substring(start).strip());
    return items;
  }
}

package io.moraine.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;

/** Keeps text from acting on a terminal or a shell. */
public final class Escapes {
  private Escapes() {}

  /** One word that bash and zsh read back as exactly this text. */
  public static String shellWord(String text) {
    if (!text.isEmpty() && text.codePoints().allMatch(Escapes::isPlainInShell)) {
      // Shells expand these two only at the start of a word.
      if (!text.startsWith("~") && !text.startsWith("=")) {
        return text;
      }
    }
    if (text.codePoints().noneMatch(Escapes::isControl)) {
      return "'" + text.replace("'", "'\\''") + "'";
    }
    var word = new StringBuilder("$'");
    for (int c : text.codePoints().toArray()) {
      if (c == '\n') {
        word.append("\\n");
      } else if (isControl(c) || c == '\'' || c == '\\' || c == '!') {
        word.append(
            HexFormat.of().withPrefix("\\x").formatHex(Character.toString(c).getBytes(UTF_8)));
      } else {
        word.appendCodePoint(c);
      }
    }
    return word.append('\'').toString();
  }

  /** The text with its control characters spelled out. */
  static String visible(String text) {
    var shown = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (c) {
        case '\n' -> shown.append("\\n");
        case '\r' -> shown.append("\\r");
        case '\t' -> shown.append("\\t");
        default -> append(shown, c);
      }
    }
    return shown.toString();
  }

  /** The same JSON value, with the control characters that JSON allows in strings escaped too. */
  static String visibleJson(String json) {
    var shown = new StringBuilder(json.length());
    for (int i = 0; i < json.length(); i++) {
      char c = json.charAt(i);
      if (c == '\n') {
        shown.append(c);
      } else {
        append(shown, c);
      }
    }
    return shown.toString();
  }

  private static void append(StringBuilder shown, char c) {
    if (isControl(c)) {
      shown.append("\\u").append(HexFormat.of().toHexDigits(c));
    } else {
      shown.append(c);
    }
  }

  /** Also line separators and the characters that reorder what follows them. */
  private static boolean isControl(int c) {
    return Character.isISOControl(c)
        || (c >= 0x2028 && c <= 0x202e)
        || (c >= 0x2066 && c <= 0x2069);
  }

  private static boolean isPlainInShell(int c) {
    return Character.isLetterOrDigit(c) || "_-./:@+,=~%".indexOf(c) >= 0;
  }
}

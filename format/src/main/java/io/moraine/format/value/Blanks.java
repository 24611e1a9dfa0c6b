package io.moraine.format.value;

/** White space, with the kinds that Java's own methods leave in place. */
public final class Blanks {
  private Blanks() {}

  public static boolean isBlank(char c) {
    return c <= ' '
        ? c == ' ' || (c >= '\t' && c <= '\r')
        : c >= 0xa0 && (Character.isSpaceChar(c) || c == '\ufeff' || c == '\u200b');
  }

  public static String strip(String text) {
    int start = 0;
    int end = text.length();
    while (start < end && isBlank(text.charAt(start))) {
      start++;
    }
    while (start < end && isBlank(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(start, end);
  }
}

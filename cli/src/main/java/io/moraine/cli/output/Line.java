package io.moraine.cli.output;

import java.util.ArrayList;
import java.util.List;

/** One line of styled text, free of control characters from construction. */
public final class Line {
  public static final Line EMPTY = new Line(List.of());

  private record Span(Style style, String text) {}

  private final List<Span> spans;

  private Line(List<Span> spans) {
    this.spans = spans;
  }

  /** Joins lines as they are, and any other part as plain text. */
  public static Line of(Object... parts) {
    List<Span> spans = new ArrayList<>();
    for (Object part : parts) {
      spans.addAll((part instanceof Line line ? line : styled(Style.PLAIN, part.toString())).spans);
    }
    return new Line(spans);
  }

  public static Line join(String separator, List<?> parts) {
    List<Object> separated = new ArrayList<>();
    for (Object part : parts) {
      if (!separated.isEmpty()) {
        separated.add(separator);
      }
      separated.add(part);
    }
    return of(separated.toArray());
  }

  static Line styled(Style style, String text) {
    return text.isEmpty() ? EMPTY : new Line(List.of(new Span(style, Escapes.visible(text))));
  }

  public boolean isEmpty() {
    return spans.isEmpty();
  }

  /** The number of terminal cells that it fills. */
  public int width() {
    int width = 0;
    for (Span span : spans) {
      for (int at = 0; at < span.text.length(); at = span.text.offsetByCodePoints(at, 1)) {
        width += cells(span.text.codePointAt(at));
      }
    }
    return width;
  }

  /** As much of its start as fits, without styles. */
  Line cut(int maxWidth) {
    var text = new StringBuilder();
    int width = 0;
    for (int c : toString().codePoints().toArray()) {
      width += cells(c);
      if (width > maxWidth) {
        return of(text);
      }
      text.appendCodePoint(c);
    }
    return this;
  }

  String coloured() {
    var text = new StringBuilder();
    for (Span span : spans) {
      text.append(span.style.paint(span.text));
    }
    return text.toString();
  }

  @Override
  public String toString() {
    var text = new StringBuilder();
    for (Span span : spans) {
      text.append(span.text);
    }
    return text.toString();
  }

  // The JDK has no East Asian Width property; these are its large blocks, and emoji.
  private static int cells(int c) {
    int type = Character.getType(c);
    if (type == Character.NON_SPACING_MARK || type == Character.FORMAT) {
      return 0;
    }
    boolean wide =
        (c >= 0x1100 && c <= 0x115f)
            || (c >= 0x2e80 && c <= 0xa4cf)
            || (c >= 0xac00 && c <= 0xd7a3)
            || (c >= 0xf900 && c <= 0xfaff)
            || (c >= 0xff01 && c <= 0xff60)
            || (c >= 0x1f300 && c <= 0x1faff)
            || (c >= 0x20000 && c <= 0x3fffd);
    return wide ? 2 : 1;
  }
}

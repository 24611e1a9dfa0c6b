package io.moraine.format.value;

import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/**
 * What is known of the values of one column in one file. The order of values makes no difference.
 */
public final class Profile {
  /** Past this many, and as the majority, words settle that the column is text. */
  private static final int ENOUGH_WORDS = 1000;

  /** What a value looks like. */
  enum Kind {
    BOOLEAN,
    NUMBER,
    DATE,
    TIME,
    WORDS
  }

  final NumberEvidence numbers = new NumberEvidence();
  final DateEvidence dates = new DateEvidence();
  private final long[] counts = new long[Kind.values().length];
  private final Map<Kind, Example> examples = new EnumMap<>(Kind.class);
  private long words;
  private long total;
  private boolean isMeantAsText;

  /** Knows the values that would add nothing but their count, which spares nearly all the work. */
  private @Nullable PlainValues familiar;

  private Kind familiarKind = Kind.WORDS;

  /** A field of a format without types. It has at least one character. */
  public void addText(char[] text, int start, int end, long line) {
    if (familiar != null && familiar.read(text, start, end) != PlainValues.NONE) {
      if (familiarKind == Kind.NUMBER) {
        numbers.addFamiliar();
      }
      count(familiarKind, "", line);
    } else if (!isPlainlyText()) {
      addText(new String(text, start, end - start), line);
    }
  }

  public void addText(String written, long line) {
    if (!isPlainlyText()) {
      String text = Blanks.strip(written);
      if (!text.isEmpty()) {
        Kind kind = kindOf(text, line);
        isMeantAsText |= kind == Kind.NUMBER && Numerals.mayBeCode(text);
        count(kind, text, line);
        familiarKind = kind;
        Optional<Type> seen =
            kind == Kind.NUMBER
                ? numbers.covered()
                : kind == Kind.DATE ? Optional.of(dates.covered()) : Optional.empty();
        var spelling = new Spelling(shownMark().orElse(DecimalMark.POINT), null, null);
        familiar = seen.map(type -> new PlainValues(type, spelling, this)).orElse(null);
      }
    }
  }

  /** A string of a format that has numbers and booleans of its own, but no dates. */
  public void addString(String written, long line) {
    String text = Blanks.strip(written);
    if (!isPlainlyText() && !text.isEmpty()) {
      Kind kind = kindOf(text, line);
      isMeantAsText |=
          kind == Kind.BOOLEAN || (kind == Kind.NUMBER && Numerals.special(text) == null);
      count(kind, text, line);
    }
  }

  public void addNumber(String text, long line) {
    numbers.addExact(text);
    count(Kind.NUMBER, text, line);
  }

  public void addBoolean(String text, long line) {
    count(Kind.BOOLEAN, text, line);
  }

  /** Whether no further value can change what is concluded from it. */
  private boolean isPlainlyText() {
    return words > ENOUGH_WORDS && words > total / 2;
  }

  /** Whether a new column with these values is text, whatever others follow. */
  public boolean staysText() {
    return isMeantAsText || words > 0 || examples.size() > 1;
  }

  public Optional<DecimalMark> shownMark() {
    return numbers.shownMark();
  }

  /** Whether some date or time has no offset. */
  public boolean hasLocalTimes() {
    return dates.withoutOffset().isPresent();
  }

  /** Whether stripped text is a number or a date, rather than a name. */
  public static boolean isValue(String text) {
    return Numerals.read(text, DecimalMark.POINT) != null
        || Numerals.read(text, DecimalMark.COMMA) != null
        || Moment.read(text) != null;
  }

  /** Whether no value was seen. */
  public boolean isEmpty() {
    return total == 0;
  }

  boolean isMeantAsText() {
    return isMeantAsText;
  }

  @SuppressWarnings("EnumOrdinal")
  long countOf(Kind kind) {
    return counts[kind.ordinal()];
  }

  Map<Kind, Example> examples() {
    return examples;
  }

  private Kind kindOf(String text, long line) {
    if (numbers.add(text, line)) {
      return Kind.NUMBER;
    } else if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
      return Kind.BOOLEAN;
    } else if (dates.add(text, line)) {
      return Kind.DATE;
    }
    // 1:30 may be a ratio or a duration.
    return text.length() >= "1:30:00".length() && Moment.readTime(text) != null
        ? Kind.TIME
        : Kind.WORDS;
  }

  @SuppressWarnings("EnumOrdinal")
  private void count(Kind kind, String text, long line) {
    if (counts[kind.ordinal()]++ == 0) {
      examples.put(kind, new Example(text, line));
    }
    words += kind == Kind.WORDS ? 1 : 0;
    total++;
  }
}

package io.moraine.cli.output;

/** What a piece of text means, and so its colour on a terminal. */
public enum Style {
  PLAIN(""),
  STRONG("1"),
  FAINT("2"),
  COMMIT("33"),
  BRANCH("1;32"),
  TAG("1;33"),
  ADDED("32"),
  REMOVED("31"),
  CHANGED("36"),
  ERROR("1;31"),
  WARNING("1;33"),
  HINT("1;36");

  private final String sgrParameters;

  Style(String sgrParameters) {
    this.sgrParameters = sgrParameters;
  }

  public Line of(String text) {
    return Line.styled(this, text);
  }

  String paint(String text) {
    return this == PLAIN || text.isEmpty() ? text : "\033[" + sgrParameters + "m" + text + "\033[m";
  }
}

package io.moraine.cli.command;

/** The revision that commands act on, and that {@code HEAD} stands for. */
public record CurrentRef(String name, Origin origin) {
  /** Where it came from, the strongest first. */
  public enum Origin {
    OPTION("--ref"),
    ENVIRONMENT("MORAINE_REF"),
    SWITCH("moraine switch"),
    DEFAULT("default");

    private final String label;

    Origin(String label) {
      this.label = label;
    }

    public String label() {
      return label;
    }
  }
}

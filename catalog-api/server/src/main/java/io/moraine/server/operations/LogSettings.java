package io.moraine.server.operations;

/** What is logged, and how. */
public record LogSettings(Format format, Level level, boolean accessLog) {
  /** The shape of a line. */
  public enum Format {
    TEXT,
    JSON
  }

  /** The least that is logged. */
  public enum Level {
    ERROR,
    WARN,
    INFO,
    DEBUG
  }

  void configureQuarkus() {
    // Libraries stay quiet at any level: their debug lines hold headers, bodies and SQL parameters.
    System.setProperty("quarkus.log.level", level == Level.ERROR ? "ERROR" : "WARN");
    System.setProperty("quarkus.log.category.\"io.moraine\".level", level.name());
    System.setProperty("quarkus.log.category.\"" + AccessLog.CATEGORY + "\".level", "INFO");
    System.setProperty("quarkus.log.console.json.enabled", String.valueOf(format == Format.JSON));
    System.setProperty(
        "quarkus.log.console.format",
        "%d{yyyy-MM-dd HH:mm:ss} %-5p %X{" + RequestIds.LOG_KEY + "} %s%e%n");
  }
}

package io.moraine.server.identity;

/** Hands users' text to Quarkus. */
final class QuarkusProperties {
  private QuarkusProperties() {}

  /** Quarkus would expand what follows a dollar sign. */
  static void set(String name, String value) {
    System.setProperty(name, value.replace("$", "\\$"));
  }
}

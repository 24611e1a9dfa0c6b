package io.moraine.testkit;

import java.nio.file.Path;

/** The checkout that the tests run in. */
public final class Project {
  private Project() {}

  /** The folder of the root POM, which the build passes as {@code moraine.root}. */
  public static Path root() {
    String root = System.getProperty("moraine.root");
    if (root == null) {
      throw new IllegalStateException("Set the system property moraine.root to the checkout");
    }
    return Path.of(root).toAbsolutePath();
  }

  /** The launcher of the JVM that runs the tests, or of the one in {@code moraine.java.home}. */
  public static Path java() {
    String home = System.getProperty("moraine.java.home", System.getProperty("java.home"));
    return Path.of(home, "bin", "java");
  }
}

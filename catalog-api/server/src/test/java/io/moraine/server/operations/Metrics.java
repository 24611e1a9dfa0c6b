package io.moraine.server.operations;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.testkit.MoraineServer;
import io.restassured.RestAssured;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Reads a server's metrics. */
final class Metrics {
  private Metrics() {}

  static String page(MoraineServer server) {
    return RestAssured.given()
        .accept("text/plain")
        .get(server.url() + "/q/metrics")
        .then()
        .statusCode(200)
        .extract()
        .asString();
  }

  /** The one series that has this name and these labels, each written as {@code key=value}. */
  static double value(MoraineServer server, String name, String... labels) {
    List<String> lines =
        page(server)
            .lines()
            .filter(line -> line.startsWith(name + "{") || line.startsWith(name + " "))
            .filter(
                line ->
                    Stream.of(labels)
                        .allMatch(label -> line.contains(label.replace("=", "=\"") + "\"")))
            .toList();
    assertThat(lines).as(name).hasSize(1);
    return Double.parseDouble(lines.get(0).replaceFirst(".* ", ""));
  }

  static void await(MoraineServer server, double expected, String name, String... labels) {
    until(name + " to be " + expected, () -> value(server, name, labels) == expected);
  }

  static void until(String what, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      assertThat(Duration.ofNanos(System.nanoTime() - start))
          .as("waiting for " + what)
          .isLessThan(Duration.ofSeconds(50));
      LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
    }
  }
}

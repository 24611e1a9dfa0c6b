package io.moraine.server.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import io.moraine.testkit.MoraineServer;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Map;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.rest.RESTCompatibilityKitCatalogTests;
import org.apache.iceberg.rest.RESTCompatibilityKitViewCatalogTests;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** Iceberg's REST Compatibility Kit, run as a whole so that its passes can be counted. */
class CompatibilityKitIT {
  private static final int PASSES_OF_ICEBERGS_OWN_SERVER = 144;

  @TempDir static Path data;
  private static MoraineServer server;

  @BeforeAll
  static void start() {
    // The kit puts tables into the temp folder, some by a fixed path, and has the client delete.
    server =
        MoraineServer.builder(data)
            .flags("--allow-client-deletes")
            .flags("--allow-location", "/tmp")
            .flags("--allow-location", System.getProperty("java.io.tmpdir"))
            .start();
    server.client().createBranch("etl/2026-12-25", "main");
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"main", "etl/2026-12-25"})
  void passes(String branch) {
    String before = server.client().ref(branch).commit();

    TestExecutionSummary summary = run(branch);

    System.out.printf(
        "The compatibility kit on %s: %d of %d passed, %d failed%n",
        branch,
        summary.getTestsSucceededCount(),
        summary.getTestsFoundCount(),
        summary.getTotalFailureCount());
    StringWriter failures = new StringWriter();
    summary.printFailuresTo(new PrintWriter(failures), 12);
    assertThat(summary.getTotalFailureCount()).withFailMessage(failures::toString).isZero();
    assertThat(summary.getTestsSucceededCount())
        .isGreaterThanOrEqualTo(PASSES_OF_ICEBERGS_OWN_SERVER);
    assertThat(server.client().ref(branch).commit()).isNotEqualTo(before);
  }

  /** The kit takes its client's settings from system properties only. */
  private static TestExecutionSummary run(String branch) {
    Map<String, String> settings =
        Map.of(
            "uri", server.icebergUrl().toString(),
            "warehouse", branch,
            "rck.requires-namespace-create", "true",
            "rck.supports-serverside-retry", "true",
            "rck.supports-names-with-dot", "true");
    settings.forEach(System::setProperty);
    try {
      SummaryGeneratingListener listener = new SummaryGeneratingListener();
      LauncherFactory.create()
          .execute(
              LauncherDiscoveryRequestBuilder.request()
                  .selectors(
                      selectClass(TableKit.class),
                      selectClass(RESTCompatibilityKitViewCatalogTests.class))
                  .configurationParameter("rck.local", "false")
                  .build(),
              listener);
      return listener.getSummary();
    } finally {
      settings.keySet().forEach(System::clearProperty);
    }
  }

  /** Turns on the optional features for which the kit has no setting. */
  static class TableKit extends RESTCompatibilityKitCatalogTests {
    /** The kit's own clean-up does not know of the namespace that its nested cases leave. */
    @AfterEach
    void dropParent() {
      catalog().dropNamespace(Namespace.of("parent"));
    }

    @Override
    protected boolean supportsNestedNamespaces() {
      return true;
    }

    @Override
    protected boolean supportsNamesWithSlashes() {
      return true;
    }

    @Override
    protected boolean supportsVariant() {
      return true;
    }
  }
}

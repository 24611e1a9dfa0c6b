package io.moraine.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ChildProcessTest {
  @Test
  void keepsTheExitCodeAndBothStreams() {
    Exit exit =
        ChildProcess.run(
            List.of("sh", "-c", "echo $WORD; echo $AWS_EC2_METADATA_DISABLED >&2; exit 3"),
            Map.of("WORD", "till"));

    assertThat(exit).isEqualTo(new Exit(3, "till\n", "true\n"));
  }

  @Test
  void anEarlyEndIsReportedWithTheOutput() {
    try (var child = ChildProcess.start(List.of("sh", "-c", "echo $((6 * 7)); exit 1"), Map.of())) {
      assertThatThrownBy(() -> child.await("a port", () -> false))
          .hasMessageContainingAll("Exit code 1 while waiting for a port", "42");
    }
  }

  @Test
  void closingEndsTheProcess() {
    var child = ChildProcess.start(List.of("sleep", "600"), Map.of());

    child.close();

    assertThat(child.isAlive()).isFalse();
  }
}

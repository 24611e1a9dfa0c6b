package io.moraine.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import org.junit.jupiter.api.Test;

class ProgressTest {
  private final ByteArrayOutputStream screen = new ByteArrayOutputStream();

  @Test
  void aStatusIsOverwrittenAndThenClearedByOtherOutput() {
    Output output = on(Channel.Device.TERMINAL);
    output.progress("one");
    output.progress("2");
    output.line("done");
    output.progress("x".repeat(200));
    output.progress("");
    output.finish();

    assertThat(screen.toString(UTF_8))
        .isEqualTo("\rone\r2  \r \rdone\n\r" + "x".repeat(79) + "\r" + " ".repeat(79) + "\r");
  }

  @Test
  void aPipeGetsNoStatus() {
    Output output = on(Channel.Device.FILE_OR_PIPE);
    output.progress("one");
    output.finish();

    assertThat(screen.size()).isZero();
  }

  private Output on(Channel.Device device) {
    var channel = new Channel(screen, Channel.Colour.OFF, device);
    return new Output(channel, channel, Output.Format.TEXT);
  }
}

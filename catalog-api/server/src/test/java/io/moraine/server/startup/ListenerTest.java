package io.moraine.server.startup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.client.api.AuthMode;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Nothing here listens. */
class ListenerTest {
  @Test
  void onlyAuthenticationAllowsAnAddressBeyondLoopback() {
    for (String host : List.of("0.0.0.0", "::", "192.0.2.1")) {
      assertThatThrownBy(() -> Listener.addressOf(host, AuthMode.NONE))
          .hasMessageContaining("without authentication");
      assertThat(Listener.addressOf(host, AuthMode.TOKEN).isLoopbackAddress()).isFalse();
    }
  }
}

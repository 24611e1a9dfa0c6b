package io.moraine.server.webhook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Only literal addresses, which are parsed and neither looked up nor called. */
class TargetsTest {
  @ParameterizedTest
  @CsvSource({
    "169.254.0.1, link-local",
    "2851995649, link-local",
    "[fe80::1], link-local",
    "[febf::1], link-local",
    "[::ffff:169.254.0.1], link-local",
    "[::ffff:0:a9fe:1], link-local",
    "[::169.254.0.1], link-local",
    "[64:ff9b::a9fe:1], link-local",
    "[2002:a9fe:1::], link-local",
    "0.0.0.0, wildcard",
    "0, wildcard",
    "0.1.2.3, wildcard",
    "[::], wildcard",
    "[::ffff:0.0.0.0], wildcard",
    "224.0.0.1, multicast",
    "239.255.255.250, multicast",
    "[ff02::1], multicast",
    "[::ffff:224.0.0.1], multicast",
    "255.255.255.255, broadcast"
  })
  void refusedAddresses(String host, String kind) {
    assertThatThrownBy(() -> Targets.resolve(Targets.parse("http://" + host + "/")))
        .hasMessageEndingWith("is a " + kind + " address");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "127.0.0.1",
        "[::1]",
        "10.0.0.1",
        "169.253.0.1",
        "192.0.2.1",
        "[fd12::1]",
        "[2001:db8::1]",
        "[::ffff:10.0.0.1]"
      })
  void allowedAddresses(String host) {
    assertThat(Targets.resolve(Targets.parse("https://" + host + ":8443/a?b"))).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "hush",
        "file:///hush",
        "http:///hush",
        "http://a:hush@b/",
        "http://a/#hush",
        "http://a:99999/hush",
        "http://a/ hush",
        "http://a/\r\nhush"
      })
  void badUrlsAreNotRepeated(String url) {
    assertThatThrownBy(() -> Targets.parse(url))
        .hasMessageStartingWith("A webhook's URL")
        .hasMessageNotContaining("hush");
  }
}

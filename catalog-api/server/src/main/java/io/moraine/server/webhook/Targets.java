package io.moraine.server.webhook;

import io.moraine.core.error.CatalogException;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a webhook may point. Loopback and private addresses are fine: receivers live there. */
final class Targets {
  private static final int MAX_URL_CHARS = 2000;
  private static final int MAX_PORT = 65_535;

  /** The leading bytes of IPv6 addresses that go on with an IPv4 address. */
  private static final List<byte[]> IPV4_CARRIERS =
      Stream.of(
              "00000000000000000000ffff", // mapped
              "0000000000000000ffff0000", // translated
              "000000000000000000000000", // compatible
              "0064ff9b0000000000000000", // NAT64
              "2002") // 6to4
          .map(HexFormat.of()::parseHex)
          .toList();

  private Targets() {}

  /** The text is never repeated in an error, as a URL may hold a secret. */
  static URI parse(String text) {
    URI url;
    try {
      url = new URI(text);
    } catch (URISyntaxException e) {
      throw badUrl("is malformed: " + e.getReason());
    }
    if (text.length() > MAX_URL_CHARS) {
      throw badUrl("is longer than %d characters".formatted(MAX_URL_CHARS));
    }
    if (!"http".equals(url.getScheme()) && !"https".equals(url.getScheme())) {
      throw badUrl("must start with http:// or https://");
    }
    if (url.getHost() == null || url.getPort() == 0 || url.getPort() > MAX_PORT) {
      throw badUrl("has no valid host and port");
    }
    if (url.getRawUserInfo() != null || url.getRawFragment() != null) {
      throw badUrl("cannot hold a user, a password or a fragment");
    }
    return URI.create(url.toASCIIString());
  }

  /** The addresses of a URL's host. One that is refused refuses them all. */
  static List<InetAddress> resolve(URI url) {
    List<InetAddress> addresses;
    try {
      addresses = List.of(InetAddress.getAllByName(url.getHost()));
    } catch (UnknownHostException e) {
      throw CatalogException.invalid("The host %s has no address".formatted(url.getHost()))
          .withHint("Check its spelling, and that the server's machine knows the name.");
    }
    for (InetAddress address : addresses) {
      String kind = refusedKind(address);
      if (kind != null) {
        throw CatalogException.invalid(
                "A webhook cannot point at %s: %s is a %s address"
                    .formatted(url.getHost(), address.getHostAddress(), kind))
            .withHint("Give a public, private or loopback address of the receiver.");
      }
    }
    return addresses;
  }

  private static @Nullable String refusedKind(InetAddress address) {
    if (address.isLoopbackAddress()) {
      return null;
    }
    byte[] bytes = address.getAddress();
    if (bytes.length == 4) {
      return refusedKind(ByteBuffer.wrap(bytes).getInt());
    }
    for (byte[] prefix : IPV4_CARRIERS) {
      if (Arrays.equals(bytes, 0, prefix.length, prefix, 0, prefix.length)) {
        return refusedKind(ByteBuffer.wrap(bytes).getInt(prefix.length));
      }
    }
    return address.isLinkLocalAddress()
        ? "link-local"
        : address.isMulticastAddress() ? "multicast" : null;
  }

  private static @Nullable String refusedKind(int ipv4) {
    if (ipv4 >>> 24 == 0) {
      return "wildcard";
    }
    if (ipv4 >>> 16 == (169 << 8 | 254)) {
      return "link-local";
    }
    return ipv4 >>> 28 == 0xe ? "multicast" : ipv4 == -1 ? "broadcast" : null;
  }

  private static CatalogException badUrl(String problem) {
    return CatalogException.invalid("A webhook's URL " + problem)
        .withHint("Give one such as https://hooks.example.com/moraine.");
  }
}

package io.moraine.server.startup;

import io.moraine.client.api.AuthMode;
import io.moraine.core.error.CatalogException;
import io.moraine.server.http.LoopbackGuard;
import io.moraine.server.identity.AuthSettings;
import io.quarkus.vertx.http.HttpServer;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.UnknownHostException;

/** The address and port on which the server listens, and for whom. */
record Listener(InetAddress address, int port, AuthSettings auth) {
  /** Refuses an address that is not allowed, or not free. */
  static Listener of(ServerSettings settings) {
    InetAddress address = addressOf(settings.host(), settings.auth().mode());
    checkFree(address, settings.port());
    return new Listener(address, settings.port(), settings.auth());
  }

  void configureQuarkus() {
    System.setProperty("quarkus.http.host", address.getHostAddress());
    System.setProperty(
        auth.hasTls() ? "quarkus.http.ssl-port" : "quarkus.http.port", String.valueOf(port));
    auth.configureQuarkus();
  }

  URI urlOf(HttpServer http) {
    String host = address.getHostAddress();
    if (address instanceof Inet6Address) {
      host = address.isLoopbackAddress() ? "[::1]" : "[" + host.replaceFirst("%.*", "") + "]";
    }
    return URI.create(
        auth.hasTls()
            ? "https://%s:%s".formatted(host, http.getSecurePort())
            : "http://%s:%s".formatted(host, http.getPort()));
  }

  static InetAddress addressOf(String host, AuthMode mode) {
    String hint = "Use 127.0.0.1, localhost or ::1. Any other address needs --auth.";
    try {
      if (mode != AuthMode.NONE) {
        return InetAddress.getByName(host);
      }
      if (LoopbackGuard.isLoopbackName(host) || host.equals("::1")) {
        // A hosts file can give localhost any address.
        InetAddress address = InetAddress.getByName(host);
        if (address.isLoopbackAddress()) {
          return address;
        }
      }
    } catch (UnknownHostException e) {
      throw CatalogException.invalid("'%s' is not an address of this machine".formatted(host))
          .withHint(hint);
    }
    throw CatalogException.invalid(
            "Refusing to listen on %s: without authentication, anyone who reached it could change all data"
                .formatted(host))
        .withHint(hint);
  }

  private static void checkFree(InetAddress address, int port) {
    try (ServerSocket probe = new ServerSocket()) {
      probe.bind(new InetSocketAddress(address, port));
    } catch (IOException e) {
      throw CatalogException.invalid(
              "Cannot listen on port %d of %s: %s"
                  .formatted(port, address.getHostAddress(), e.getMessage()))
          .withHint("Stop the program that uses the port, or choose another with --port.");
    }
  }
}

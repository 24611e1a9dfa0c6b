package io.moraine.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Passes TCP connections on to a port of loopback, and can lose the reply to a request. */
public final class Relay implements AutoCloseable {
  private final ServerSocket listener;
  private final int target;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final AtomicReference<@Nullable String> doomed = new AtomicReference<>();

  private Relay(int target) throws IOException {
    this.target = target;
    listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  }

  public static Relay to(int port) {
    try {
      Relay relay = new Relay(port);
      inBackground(relay::accept);
      return relay;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The same URL by way of this relay. */
  public String reroute(String url) {
    return url.replace(":" + target + "/", ":" + listener.getLocalPort() + "/");
  }

  /**
   * The next request that holds this text arrives, and its connection is cut in place of the reply.
   */
  public void loseReplyTo(String text) {
    doomed.set(text);
  }

  private void accept() {
    while (!listener.isClosed()) {
      try {
        Socket client = listener.accept();
        inBackground(() -> serve(client));
      } catch (IOException e) {
        // It was closed.
      }
    }
  }

  private void serve(Socket client) {
    sockets.add(client);
    try (client;
        Socket server = new Socket(InetAddress.getLoopbackAddress(), target)) {
      AtomicBoolean losesReply = new AtomicBoolean();
      inBackground(
          () ->
              copy(
                  client,
                  server,
                  request -> {
                    String text = doomed.get();
                    if (text != null
                        && request.contains(text)
                        && doomed.compareAndSet(text, null)) {
                      losesReply.set(true);
                    }
                    return true;
                  }));
      copy(server, client, reply -> !losesReply.get());
    } catch (IOException e) {
      // The target is down, which the client learns from its closed connection.
    } finally {
      sockets.remove(client);
    }
  }

  private static void copy(Socket from, Socket to, Predicate<String> passes) {
    byte[] buffer = new byte[1 << 16];
    try (to) {
      to.setTcpNoDelay(true);
      InputStream in = from.getInputStream();
      for (int size = in.read(buffer);
          size > 0 && passes.test(new String(buffer, 0, size, ISO_8859_1));
          size = in.read(buffer)) {
        to.getOutputStream().write(buffer, 0, size);
      }
    } catch (IOException e) {
      // One end has gone, and now the other has too.
    }
  }

  private static void inBackground(Runnable task) {
    Thread thread = new Thread(task, "relay");
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() {
    try {
      listener.close();
      for (Socket socket : sockets) {
        socket.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

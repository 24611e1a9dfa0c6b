package io.moraine.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import io.moraine.cli.command.Environment;
import io.moraine.cli.output.Channel;
import io.moraine.client.api.ApiJson;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Runs commands against canned replies on loopback. The launcher records the classes that this
 * loads in a class-data archive, from which the JVM starts far sooner.
 */
public final class Rehearsal {
  private static final List<String> COMMANDS =
      List.of(
          "status",
          "status --json",
          "branch",
          "switch -c etl",
          "log --graph",
          "reflog",
          "show",
          "tables",
          "describe t",
          "merge etl --into main --json",
          "reset missing",
          "stauts",
          "help merge",
          "__complete -- merge e");

  private Rehearsal() {}

  /** The one argument is a folder for state. */
  public static void main(String[] arguments) throws IOException {
    rehearse(Path.of(arguments[0]));
  }

  /** Returns the exit codes. */
  static List<Integer> rehearse(Path state) throws IOException {
    JsonNode replies;
    try (InputStream in = Rehearsal.class.getResourceAsStream("rehearsal.json")) {
      replies = ApiJson.newMapper().readTree(in);
    }
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/api/v1/",
        exchange -> {
          String route = exchange.getRequestURI().getPath().substring("/api/v1/".length());
          JsonNode reply = replies.path(route);
          byte[] body = reply.toString().getBytes(UTF_8);
          exchange.getRequestBody().readAllBytes();
          exchange.sendResponseHeaders(reply.has("code") ? 404 : 200, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    server.start();
    try {
      var environment =
          new Environment(
              Map.of(
                  "MORAINE_URL",
                  "http://localhost:" + server.getAddress().getPort(),
                  "XDG_STATE_HOME",
                  state.toString()));
      var nowhere = new Channel(OutputStream.nullOutputStream(), Channel.Colour.ON);
      var cli = new Cli(environment, nowhere, nowhere);
      return COMMANDS.stream().map(command -> cli.run(List.of(command.split(" ")))).toList();
    } finally {
      server.stop(0);
    }
  }
}

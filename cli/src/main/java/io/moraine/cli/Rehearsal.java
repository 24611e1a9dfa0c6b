package io.moraine.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.moraine.cli.command.Environment;
import io.moraine.cli.output.Channel;
import io.moraine.client.api.ApiJson;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Runs commands against a stand-in for the server on loopback. The launcher records the classes
 * that this loads in a class-data archive, from which the JVM starts far sooner.
 */
public final class Rehearsal {
  /** The launcher has a class path and an archive for each. */
  enum Part {
    /** The commands that only call the API. */
    API(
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
        "gc --dry-run",
        "compact t",
        "jobs",
        "reset missing",
        "stauts",
        "help merge",
        "__complete -- merge e"),
    /** Those that use Iceberg's library. Tabs part the words where one holds a space. */
    DATA(
        "namespace create n",
        "table\tcreate\tn.u\tid long, ts timestamp\t--partition-by\tday(ts)\t--sort-by\tid",
        "table\talter\tn.u\t--add\tn int\t--key\tid",
        "load n.t FOLDER/rows.csv --partition-by month(day) --key id",
        "cat n.t --format parquet -o FOLDER/rows.parquet",
        "load n.t FOLDER/rows.parquet --mode overwrite",
        "load n.t FOLDER/rows.jsonl",
        "cat n.t --where id>0",
        "cat n.t --format csv",
        "cat n.t --format jsonl",
        "sql\tselect name, count(*), sum(total), max(day) from n.t where id > 0 group by 1",
        "diff a b --table n.t --rows",
        "changes n.t a b");

    @SuppressWarnings("ImmutableEnumChecker") // List.of
    private final List<String> commands;

    Part(String... commands) {
      this.commands = List.of(commands);
    }
  }

  private static final String CSV =
      """
      id,name,total,share,day,ts,paid
      1,"a, b",2.50,1e-3,2026-03-01,2026-03-01T10:00:00Z,true
      2,,3.75,0.5,2026-04-01,2026-03-01T11:00:00Z,false
      """;
  private static final String JSON_LINES =
      "{\"id\": 3, \"name\": \"c\", \"day\": \"2026-05-01\"}\n";

  private Rehearsal() {}

  /** The arguments are a part, in lower case, and a folder to write in. */
  public static void main(String[] arguments) throws IOException {
    Part part = Part.valueOf(arguments[0].toUpperCase(Locale.ROOT));
    rehearse(part, Path.of(arguments[1]).toRealPath(), System.err)
        .forEach((line, code) -> System.out.println(code + " " + line));
    // Some libraries leave threads behind that would keep the JVM waiting.
    System.exit(0);
  }

  /** Returns the exit code of each command. One that fails only leaves classes out. */
  static Map<String, Integer> rehearse(Part part, Path folder, OutputStream errors)
      throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    JsonNode replies;
    try (InputStream in = Rehearsal.class.getResourceAsStream("rehearsal.json")) {
      replies = ApiJson.newMapper().readTree(in);
    }
    server.createContext("/api/v1/", exchange -> answerFrom(replies, exchange));
    if (part == Part.DATA) {
      RehearsalCatalog.addTo(server, folder);
      Files.writeString(folder.resolve("rows.csv"), CSV);
      Files.writeString(folder.resolve("rows.jsonl"), JSON_LINES);
    }
    server.start();
    try {
      var environment =
          new Environment(
              Map.of(
                  "MORAINE_URL",
                  "http://localhost:" + server.getAddress().getPort(),
                  "XDG_STATE_HOME",
                  folder.toString()));
      var nowhere = new Channel(OutputStream.nullOutputStream(), Channel.Colour.ON);
      var cli = new Cli(environment, nowhere, new Channel(errors, Channel.Colour.OFF));
      Map<String, Integer> exitCodes = new LinkedHashMap<>();
      for (String line : part.commands) {
        List<String> words =
            Stream.of(line.split(line.contains("\t") ? "\t" : " "))
                .map(word -> word.replace("FOLDER", folder.toString()))
                .toList();
        exitCodes.put(line, cli.run(words));
      }
      return exitCodes;
    } finally {
      server.stop(0);
    }
  }

  private static void answerFrom(JsonNode replies, HttpExchange exchange) throws IOException {
    String route = exchange.getRequestURI().getPath().replace("/api/v1/", "");
    boolean isAtA = String.valueOf(exchange.getRequestURI().getQuery()).matches("rev=a(&.*)?");
    JsonNode reply = replies.path(isAtA && replies.has(route + "@a") ? route + "@a" : route);
    exchange.getRequestBody().readAllBytes();
    answer(exchange, reply.has("code") ? 404 : 200, reply.toString());
  }

  static void answer(HttpExchange exchange, int status, String json) throws IOException {
    byte[] body = json.getBytes(UTF_8);
    exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
    exchange.getResponseBody().write(body);
    exchange.close();
  }
}

package io.moraine.cli.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Failure;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.iceberg.StorageOptions;
import io.moraine.cli.output.Words;
import io.moraine.cli.rows.RowOptions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code moraine sql}. */
@Command(
    name = "sql",
    header = "Run a SQL query on any revisions of any tables.",
    customSynopsis = "QUERY",
    description = {
      "The dialect is DuckDB's, and nothing can be changed. A QUERY of - is read from standard"
          + " input.",
      "sales.orders is read at the current ref, sales.\"orders@REV\" at another revision, and"
          + " sales.orders.snapshots is one of its metadata tables. Each revision is read at one"
          + " commit."
    },
    footer = {
      "moraine sql 'select day, sum(amount) from sales.orders group by day'",
      "# Show the orders that main lacks",
      "moraine sql 'from sales.orders anti join sales.\"orders@main\" m using (id)'",
      "moraine sql - -o report.csv < report.sql"
    })
public final class SqlCommand implements Subcommand {
  private static final int MAX_QUERY_BYTES = 16 << 20;

  @Parameters(paramLabel = "QUERY")
  String query = "";

  @Mixin RowOptions rows = new RowOptions();
  @Mixin StorageOptions storage = new StorageOptions();

  @Override
  public void run(Context context) {
    rows.check(context.output());
    Reads.sql(query.equals("-") ? standardInput() : query, this, context);
  }

  private static String standardInput() {
    try {
      byte[] bytes = System.in.readNBytes(MAX_QUERY_BYTES + 1);
      if (bytes.length > MAX_QUERY_BYTES) {
        throw Failure.usage(
            "The query is longer than " + Words.bytes(MAX_QUERY_BYTES),
            "Read long lists from a file: FROM 'ids.csv'");
      }
      return UTF_8
          .newDecoder()
          .decode(ByteBuffer.wrap(bytes))
          .toString()
          .replaceFirst("^\ufeff", "");
    } catch (CharacterCodingException e) {
      throw Failure.usage("The query is not UTF-8 text", "Save it as UTF-8.");
    } catch (IOException e) {
      throw new Failure("STORAGE_FAILURE", "Cannot read standard input: " + e.getMessage(), null);
    }
  }
}

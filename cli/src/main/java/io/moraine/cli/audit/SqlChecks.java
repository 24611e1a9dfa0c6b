package io.moraine.cli.audit;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.moraine.cli.command.Context;
import io.moraine.cli.command.Failure;
import io.moraine.cli.iceberg.IcebergSession;
import io.moraine.cli.iceberg.StorageOptions;
import io.moraine.cli.output.Words;
import io.moraine.cli.query.TableLookup;
import io.moraine.cli.sql.SqlEngine;
import io.moraine.client.MoraineException;
import io.moraine.client.api.ApiError;
import io.moraine.client.api.CheckReport;
import io.moraine.client.api.CheckResult;
import io.moraine.client.api.CheckStatus;
import io.moraine.format.scan.Values;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/** Runs a policy's SQL on a preview, and reports the results. The server never runs it. */
public final class SqlChecks {
  private static final int MAX_SAMPLES = 10;
  private static final int MAX_COLUMNS = 30;
  private static final int MAX_CELL_CHARS = 200;
  private static final int MAX_MESSAGE_CHARS = 4000;

  /** A check that gives a whole large table has failed long before the end. */
  private static final long MAX_COUNTED = 1_000_000;

  /** These tell nothing about the data, so they must not replace another principal's result. */
  private static final Set<String> REFUSALS =
      Set.of("PERMISSION_DENIED", "FORBIDDEN", MoraineException.UNAUTHENTICATED);

  private SqlChecks() {}

  /** The same checks, with fresh results for the chosen ones among those that are SQL. */
  public static List<CheckResult> run(
      Context context,
      StorageOptions storage,
      String preview,
      List<CheckResult> checks,
      Predicate<CheckResult> chosen) {
    List<CheckResult> results = new ArrayList<>();
    for (CheckResult check : checks) {
      String sql = check.sql();
      boolean runs = sql != null && check.status() != CheckStatus.SKIPPED && chosen.test(check);
      results.add(
          runs
              ? context
                  .client()
                  .policies()
                  .report(report(context, storage, preview, check.name(), requireNonNull(sql)))
              : check);
    }
    return results;
  }

  private static CheckReport report(
      Context context, StorageOptions storage, String preview, String name, String sql) {
    context.output().progress("Running the check ", name);
    long start = System.nanoTime();
    Offenders found = new Offenders();
    Context onPreview = context.at(preview);
    try {
      IcebergSession.run(
          onPreview,
          storage,
          session ->
              // Whoever wrote the policy must not be able to read the files of whoever merges.
              new SqlEngine(
                      new TableLookup(session, onPreview)::findInSql,
                      SqlEngine.LocalFiles.HIDDEN,
                      status -> {})
                  .run(sql, found::collect));
    } catch (Failure e) {
      if (REFUSALS.contains(e.error().code())) {
        throw e;
      }
      return cannotRun(preview, name, e.error());
    } catch (MoraineException e) {
      if (e.status() == 0 || e.status() >= 500 || REFUSALS.contains(e.code())) {
        throw e;
      }
      return cannotRun(preview, name, e.error());
    } finally {
      context.output().clearProgress();
    }
    String message =
        found.count == 0
            ? "The query gives no rows"
            : "The query gives "
                + (found.count == MAX_COUNTED ? "at least " : "")
                + Words.count(found.count, "row");
    return new CheckReport(
        preview,
        name,
        found.count == 0,
        found.count,
        message,
        found.columns,
        found.samples,
        null,
        Duration.ofNanos(System.nanoTime() - start).toMillis());
  }

  private static CheckReport cannotRun(String preview, String name, ApiError error) {
    String reason =
        "The query cannot run: "
            + error.message()
            + (error.hint() == null ? "" : "\n" + error.hint());
    return CheckReport.failed(preview, name, Words.shortened(reason, MAX_MESSAGE_CHARS));
  }

  private static final class Offenders {
    private final List<List<@Nullable Object>> samples = new ArrayList<>();
    private List<String> columns = List.of();
    private long count;

    void collect(Schema schema, Iterator<Record> rows) {
      for (; count < MAX_COUNTED && rows.hasNext(); count++) {
        Record row = rows.next();
        if (count < MAX_SAMPLES) {
          columns =
              schema.columns().stream()
                  .limit(MAX_COLUMNS)
                  .map(column -> Words.shortened(column.name(), MAX_CELL_CHARS))
                  .toList();
          samples.add(
              IntStream.range(0, columns.size())
                  .<@Nullable Object>mapToObj(column -> cell(row.get(column)))
                  .toList());
        }
      }
    }

    private static JsonNode cell(@Nullable Object value) {
      JsonNode json = Values.apiJson(value);
      String text = json.isValueNode() ? json.asText() : json.toString();
      return text.length() <= MAX_CELL_CHARS
          ? json
          : Values.apiJson(Words.shortened(text, MAX_CELL_CHARS));
    }
  }
}

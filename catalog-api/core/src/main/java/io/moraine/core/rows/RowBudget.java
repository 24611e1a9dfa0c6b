package io.moraine.core.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.Limit;
import io.moraine.core.error.Limits;
import io.moraine.format.cells.Meter;
import io.moraine.format.scan.Values;
import java.time.Clock;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/** What one request for rows has used, and the refusal that ends it. */
final class RowBudget implements Meter {
  private final Limits limits;
  private final Clock clock;
  private final long deadlineMillis;
  private final String hint;
  private final AtomicLong heldBytes = new AtomicLong();
  private final AtomicLong readBytes = new AtomicLong();
  private long replyBytes;
  private volatile @Nullable CatalogException refusal;

  RowBudget(Limits limits, Clock clock, String hint) {
    this.limits = limits;
    this.clock = clock;
    this.deadlineMillis = clock.millis() + 1000L * limits.of(Limit.ROW_SECONDS);
    this.hint = hint;
  }

  /** Readers wrap what a meter throws, so the caller asks here why they failed. */
  @Nullable CatalogException refusal() {
    return refusal;
  }

  @Override
  public void hold(long bytes) {
    if (heldBytes.addAndGet(bytes) > limits.of(Limit.ROW_MEMORY_BYTES) && bytes > 0) {
      throw refuse(Limit.ROW_MEMORY_BYTES, "These rows need more memory");
    }
  }

  @Override
  public void tick() {
    if (clock.millis() > deadlineMillis) {
      throw refuse(Limit.ROW_SECONDS, "These rows need more time");
    }
  }

  void read(long bytes) {
    if (readBytes.addAndGet(bytes) > limits.of(Limit.ROW_READ_BYTES)) {
      throw refuse(Limit.ROW_READ_BYTES, "These rows need more reading");
    }
    tick();
  }

  /** Whether the reply has room for one more item. It refuses a first item that has none. */
  boolean fitsReply(Stream<Record> rows) {
    boolean isFirst = replyBytes == 0;
    replyBytes += rows.mapToLong(RowBudget::jsonBytes).sum() + 1;
    if (replyBytes <= limits.of(Limit.ROW_REPLY_BYTES)) {
      return true;
    } else if (isFirst) {
      throw refuse(Limit.ROW_REPLY_BYTES, "One row takes %d bytes".formatted(replyBytes));
    }
    return false;
  }

  /** A value may gain two quotes, and has a comma after it. */
  private static long jsonBytes(Record row) {
    return IntStream.range(0, row.size())
        .mapToLong(column -> Values.json(row.get(column)).getBytes(UTF_8).length + 3L)
        .sum();
  }

  private CatalogException refuse(Limit limit, String fact) {
    CatalogException reason = limits.exceeded(limit, fact).withHint(hint);
    refusal = reason;
    return reason;
  }
}

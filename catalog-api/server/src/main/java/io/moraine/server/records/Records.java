package io.moraine.server.records;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.moraine.client.api.ApiJson;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.narayana.jta.QuarkusTransactionException;
import jakarta.inject.Singleton;
import jakarta.persistence.PersistenceException;
import java.io.UncheckedIOException;
import java.util.function.Supplier;

/**
 * Transactions over the entities. A failure of the database is a {@code STORAGE_FAILURE}. Never
 * interrupt a thread that is in one: that closes H2's file.
 */
@Singleton
public final class Records {
  private static final ObjectMapper JSON = ApiJson.newMapper();

  private final Database database;

  Records(Database database) {
    this.database = database;
  }

  /** Answers {@code ofNothing} while nothing has ever been written. */
  public <T> T read(Supplier<T> query, T ofNothing) {
    return database.exists() ? inTransaction(query) : ofNothing;
  }

  /** Applies a change as one step, on disk before returning. */
  public void write(Runnable change) {
    database.createIfAbsent();
    inTransaction(
        () -> {
          change.run();
          return true;
        });
    database.sync();
  }

  private <T> T inTransaction(Supplier<T> work) {
    try {
      return QuarkusTransaction.requiringNew().call(work::get);
    } catch (PersistenceException | QuarkusTransactionException e) {
      throw database.failure(e);
    }
  }

  /** What no query looks into is kept in a column as the API's JSON. */
  public static String toJson(Object value) {
    try {
      return JSON.writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static <T> T fromJson(String json, Class<T> type) {
    try {
      return JSON.readValue(json, type);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}

package io.moraine.server.records;

import io.quarkus.hibernate.orm.panache.Panache;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.narayana.jta.QuarkusTransactionException;
import jakarta.inject.Singleton;
import jakarta.persistence.PersistenceException;
import jakarta.persistence.TypedQuery;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Transactions over the entities. A failure of the database is a {@code STORAGE_FAILURE}. Never
 * interrupt a thread that is in one: that closes H2's file.
 */
@Singleton
public final class Records {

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

  /**
   * The first id that a query selects after those that are to be kept. Call it in a transaction.
   */
  public static Optional<Long> firstIdAfter(int kept, String query, Object... parameters) {
    TypedQuery<Long> ids = Panache.getEntityManager().createQuery(query, Long.class);
    for (int i = 0; i < parameters.length; i++) {
      ids.setParameter(i + 1, parameters[i]);
    }
    return ids.setFirstResult(kept).setMaxResults(1).getResultList().stream().findFirst();
  }

  private <T> T inTransaction(Supplier<T> work) {
    try {
      return QuarkusTransaction.requiringNew().call(work::get);
    } catch (PersistenceException | QuarkusTransactionException e) {
      throw database.failure(e);
    }
  }
}

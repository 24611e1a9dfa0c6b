package io.moraine.server.demo;

import io.moraine.client.MoraineClient;
import io.moraine.client.api.Policy;
import io.moraine.client.api.PolicyRequest;

/** What the catalog demands of the demo's main. */
final class SalesPolicy {
  private static final String TEXT =
      """
      branches:
        main:
          direct-writes: false
          checks:
            - {name: positive-amounts, table: sales.orders, range: {column: amount, min: 0.01}}
            - name: known-customers
              table: sales.orders
              references: {columns: [customer_id], table: sales.customers, to: [customer_id]}
            - {name: one-total-a-day, table: sales.daily_revenue, unique: [day]}
      """;

  private SalesPolicy() {}

  /** Puts it in force. Throws rather than replace another policy, or lock others out of main. */
  static void apply(MoraineClient moraine) {
    Policy current = moraine.policies().get();
    if (current.text().equals(TEXT)) {
      return;
    }
    if (!current.text().isBlank()) {
      throw new IllegalStateException("this catalog has a policy of its own");
    }
    if (MoraineClient.all(page -> moraine.entries("main", page))
        .anyMatch(entry -> !entry.path().get(0).equals(SalesTable.NAMESPACE.level(0)))) {
      throw new IllegalStateException("main has other data, whose writers its policy would stop");
    }
    moraine.policies().apply(new PolicyRequest(TEXT, "Protect main", current.version(), null));
  }
}

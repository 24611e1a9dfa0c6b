package io.moraine.server.demo;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iceberg.data.Record;

/**
 * What the rows of one day look like, across all tables.
 *
 * @param goodOrders those that broke no rule
 */
record Audit(List<Check> checks, List<Record> goodOrders) {

  /** A rule, and what was seen. */
  record Check(String rule, boolean passed, String finding) {}

  static Audit of(Sales sales, LocalDate day) {
    Set<Object> customers =
        sales.read(SalesTable.CUSTOMERS).stream()
            .map(customer -> customer.getField("customer_id"))
            .collect(Collectors.toSet());
    List<Record> orders = sales.read(SalesTable.ORDERS, day);
    BigDecimal revenue =
        sales.read(SalesTable.DAILY_REVENUE, day).stream()
            .map(row -> (BigDecimal) row.getField("revenue"))
            .reduce(BigDecimal.ZERO, BigDecimal::add);
    BigDecimal total = Delivery.total(orders);
    Predicate<Record> isPositive = order -> Delivery.amountOf(order).signum() > 0;
    Predicate<Record> hasCustomer = order -> customers.contains(order.getField("customer_id"));
    return new Audit(
        List.of(
            ofEach("every amount is positive", orders, isPositive, "amount"),
            ofEach("every customer is known", orders, hasCustomer, "customer_id"),
            new Check(
                "revenue matches the orders",
                revenue.compareTo(total) == 0,
                String.format(Locale.ROOT, "%,.2f booked, %,.2f ordered", revenue, total))),
        orders.stream().filter(isPositive.and(hasCustomer)).toList());
  }

  boolean passed() {
    return checks.stream().allMatch(Check::passed);
  }

  private static Check ofEach(
      String rule, List<Record> orders, Predicate<Record> holds, String column) {
    List<Record> bad = orders.stream().filter(holds.negate()).toList();
    String finding =
        bad.isEmpty()
            ? String.format(Locale.ROOT, "all %,d orders", orders.size())
            : String.format(
                Locale.ROOT,
                "%,d of %,d are bad: order %s has %s %s",
                bad.size(),
                orders.size(),
                bad.get(0).getField("order_id"),
                column,
                bad.get(0).getField(column));
    return new Check(rule, bad.isEmpty(), finding);
  }
}

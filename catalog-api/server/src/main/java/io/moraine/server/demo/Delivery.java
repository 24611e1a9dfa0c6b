package io.moraine.server.demo;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.iceberg.data.Record;

/** One day's made-up export from a shop. The same day always gives the same rows. */
record Delivery(LocalDate day, List<Record> customers, List<Record> orders) {
  private static final List<String> COUNTRIES = List.of("BR", "CA", "DE", "IN", "JP", "KE", "NZ");
  private static final long IDS_PER_DAY = 10_000;
  private static final int FLAWS_OF_EACH_KIND = 5;

  static Delivery clean(LocalDate day) {
    Random random = new Random(day.toEpochDay());
    long firstId = day.toEpochDay() * IDS_PER_DAY;
    int customerCount = 150 + random.nextInt(100);
    List<Record> customers = new ArrayList<>();
    for (int i = 0; i < customerCount; i++) {
      String country = COUNTRIES.get(random.nextInt(COUNTRIES.size()));
      customers.add(SalesTable.CUSTOMERS.row(day, firstId + i, country));
    }
    int orderCount = 1_000 + random.nextInt(500);
    List<Record> orders = new ArrayList<>();
    for (int i = 0; i < orderCount; i++) {
      long customer = firstId + random.nextInt(customerCount);
      BigDecimal amount = BigDecimal.valueOf(500 + random.nextInt(20_000), 2);
      orders.add(SalesTable.ORDERS.row(day, firstId + i, customer, amount));
    }
    return new Delivery(day, customers, orders);
  }

  /** With a few negative amounts, and a few orders of a customer who does not exist. */
  static Delivery flawed(LocalDate day) {
    Delivery delivery = clean(day);
    Random random = new Random(day.toEpochDay());
    List<Record> orders = delivery.orders();
    for (int i = 0; i < FLAWS_OF_EACH_KIND; i++) {
      Record order = orders.get(random.nextInt(orders.size()));
      order.setField("amount", amountOf(order).abs().negate());
      orders.get(random.nextInt(orders.size())).setField("customer_id", 0L);
    }
    return delivery;
  }

  static BigDecimal amountOf(Record order) {
    return (BigDecimal) order.getField("amount");
  }

  private static BigDecimal total(List<Record> orders) {
    return orders.stream().map(Delivery::amountOf).reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  static List<Record> revenue(LocalDate day, List<Record> orders) {
    return List.of(SalesTable.DAILY_REVENUE.row(day, total(orders)));
  }

  void appendTo(Sales sales) {
    sales.append(SalesTable.CUSTOMERS, day, customers);
    sales.append(SalesTable.ORDERS, day, orders);
    sales.append(SalesTable.DAILY_REVENUE, day, revenue(day, orders));
  }
}

branches:
  main:
    direct-writes: false
    checks:
      - {name: order-ids, table: shop.orders, unique: [id]}
      - {name: complete, table: shop.orders, not-null: [id, day, status, amount]}
      - {name: amounts, table: shop.orders, range: {column: amount, min: 0}}
      - {name: statuses, table: shop.orders, accepted-values: {column: status, values: [open, paid]}}
      - {name: paid-something, sql: "select * from shop.orders where status = 'paid' and amount = 0"}

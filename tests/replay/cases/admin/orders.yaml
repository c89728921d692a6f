admin-delete-second:
  broken:
    what: the message names the right order, but the one below it is deleted
    sql: |
      CREATE TRIGGER delete_another BEFORE DELETE ON shop_order
      BEGIN DELETE FROM shop_order WHERE id = old.id - 1; SELECT RAISE(IGNORE); END
  changed:
    what: a new order is first, so another one is second
    sql: INSERT INTO shop_order (customer_id, placed, status, total) VALUES (14, '2024-03-27', 'pending', 21.90)
  proof:
    - Remember the text of css "#result_list tbody tr:nth-child(2) th" as second
    - Remember the text of css "#result_list tbody tr:nth-child(3) th" as third
    - Click the "${second}" link
    - Click the "Delete" link
    - Click "Yes, I’m sure"
    - Verify "was deleted successfully" is visible
    - Verify no row has "${second}" in "Order"
    - Verify some row has "${third}" in "Order"

admin-ship-one:
  broken:
    what: everyone's pending orders are marked as shipped
    sql: |
      CREATE TRIGGER ship_all AFTER UPDATE ON shop_order
      BEGIN UPDATE shop_order SET status = 'shipped' WHERE status = 'pending'; END
  changed:
    what: other order numbers and totals, and one more order
    sql: |
      UPDATE shop_order SET id = id + 520, total = total + 4.95;
      INSERT INTO shop_order (customer_id, placed, status, total) VALUES (15, '2024-03-27', 'shipped', 21.90);
  proof:
    - Check the checkbox in the row "Bob Tanner"
    - Select "Mark selected orders as shipped" from "Action"
    - Click "Go"
    - Verify the "Status" cell in the row "Bob Tanner" is "Shipped"
    - Verify the "Status" cell in the row "Farid Lowell" is "Pending"

admin-filter:
  broken:
    what: the filter lets one shipped order through
    query:
      old: FROM "shop_order" INNER JOIN "shop_customer" ON ("shop_order"."customer_id" = "shop_customer"."id") WHERE
      new: FROM "shop_order" INNER JOIN "shop_customer" ON ("shop_order"."customer_id" = "shop_customer"."id") WHERE
        "shop_order"."id" = 1046 OR
  changed:
    what: one pending order has been shipped, and two have come in
    sql: |
      UPDATE shop_order SET status = 'shipped' WHERE id = 1044;
      INSERT INTO shop_order (customer_id, placed, status, total)
      VALUES (15, '2024-03-27', 'pending', 21.90), (14, '2024-03-28', 'pending', 45.00);
  proof:
    - Click the "Pending" link
    - Verify the URL contains "pending"
    - Verify every row has "Pending" in "Status"

admin-current-filter:
  broken:
    what: the list is filtered, but the highlight is on Pending
    response:
      old: </body>
      new: >-
        <script>document.querySelector("#changelist-filter li.selected").previousElementSibling.className = "selected";
        document.querySelector("#changelist-filter li.selected + li").className = ""</script></body>
  changed:
    what: other counts beside the filters
    sql: UPDATE shop_order SET status = 'shipped' WHERE id IN (1044, 1045)
  proof:
    - Verify the text of css "#changelist-filter li.selected" starts with "Shipped"

admin-count:
  broken:
    what: the count under the list is one too high
    response: {old: 8 orders, new: 9 orders}
  changed:
    what: two more orders
    sql: |
      INSERT INTO shop_order (customer_id, placed, status, total)
      VALUES (15, '2024-03-27', 'pending', 21.90), (14, '2024-03-28', 'pending', 45.00)
  proof:
    - Remember the text matching "(\d+) orders" as stated
    - Verify the count of css "#result_list tbody tr" is "${stated}"

admin-confirmation:
  broken:
    what: the order is saved with no message
    fault: no messages
  changed:
    what: the order, and so the message, has another number
    sql: UPDATE shop_order SET id = id + 520
  proof:
    - Click "Save"
    - Verify "was changed successfully" is visible

admin-create-then-open:
  broken:
    what: the city is lost when the customer is saved
    sql: |
      CREATE TRIGGER lose_city AFTER INSERT ON shop_customer
      BEGIN UPDATE shop_customer SET city = '' WHERE id = new.id; END
  changed:
    what: two more customers, and so another id and place for the new one
    sql: |
      INSERT INTO shop_customer (id, name, city, email)
      VALUES (7140, 'Bea Hollis', 'Ely', 'bea@example.test'), (7141, 'Cafe Juniper', 'Wells', 'juniper@example.test')
  proof:
    - Go to /admin/shop/customer/add/
    - Fill "Name" with "Cafe ${unique}"
    - Fill "City" with "Leeds"
    - Click "Save"
    - Click the link in the row "Cafe ${unique}" within "#result_list"
    - Verify "Name" has value "Cafe ${unique}"
    - Verify "City" has value "Leeds"

admin-cancel-deletion:
  broken:
    what: the customer is deleted as soon as the confirmation is shown
    fault: deletes before asking
  changed:
    what: the customer has another id and address, and there is one more
    sql: |
      UPDATE shop_customer SET id = 215, email = 'e.wick@example.test' WHERE name = 'Erin Wick';
      INSERT INTO shop_customer (name, city, email) VALUES ('Bea Hollis', 'Ely', 'bea@example.test');
  proof:
    - Check the checkbox in the row "Erin Wick"
    - Select "Delete selected customers" from "Action"
    - Click "Go"
    - Click "No, take me back"
    - Verify "Select customer to change" is visible
    - Verify some row has "Erin Wick" in "Customer"

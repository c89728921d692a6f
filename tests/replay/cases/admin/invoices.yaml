admin-invoice-total:
  broken:
    what: the last line is left out of the total
    fault: total leaves out the last line
  changed:
    what: another quantity and one more line
    sql: |
      UPDATE shop_line SET quantity = 6 WHERE id = 2;
      INSERT INTO shop_line (invoice_id, description, quantity, unit_price) VALUES (201, 'Travel mug', 1, 18.75);
  # The direct step for a sum refuses the row "Add another Line". These are the sums when working and when changed.
  proof:
    - Verify the text of css ".field-total .readonly" matches "^(131\.75|169\.50)$"

admin-list-matches-page:
  broken:
    what: the totals in the list ignore quantities
    fault: list ignores quantities
  changed:
    what: the newest invoice has other lines, and so another total
    sql: |
      UPDATE shop_line SET quantity = 2 WHERE id = 7;
      INSERT INTO shop_line (invoice_id, description, quantity, unit_price) VALUES (203, 'Delivery', 1, 4.95);
  proof:
    - Remember the text of the "Total" cell in the row "INV-203" as listed
    - Click the "INV-203" link
    - Verify the text of css ".field-total .readonly" is "${listed}"

admin-add-line:
  broken:
    what: the new line is saved with a quantity of 1
    sql: |
      CREATE TRIGGER lose_quantity AFTER INSERT ON shop_line
      BEGIN UPDATE shop_line SET quantity = 1 WHERE id = new.id; END
  changed:
    what: the invoice begins with one line fewer, and so another total
    sql: DELETE FROM shop_line WHERE id = 3
  # No direct step adds to a number. These are the totals when working and when changed.
  proof:
    - Verify the text of css ".field-total .readonly" matches "^(131\.75|106\.95)$"
    - Click "Add another Line"
    - Fill css "tr:has(+ .empty-form) .field-description input" with "Gift box"
    - Fill css "tr:has(+ .empty-form) .field-quantity input" with "2"
    - Fill css "tr:has(+ .empty-form) .field-unit_price input" with "3.50"
    - Click "Save and continue editing"
    - Verify "was changed successfully" is visible
    - Verify the "Amount" cell in the row "Gift box" is "7.00"
    - Verify the text of css ".field-total .readonly" matches "^(138\.75|113\.95)$"

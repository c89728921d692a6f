admin-sorted-by-name:
  broken:
    what: the Linen towel comes after the Porcelain teapot
    query:
      old: ORDER BY "shop_product"."name"
      new: ORDER BY replace("shop_product"."name", 'Linen', 'Q')
  changed:
    what: two products are added, one of them first, and one is renamed
    sql: |
      INSERT INTO shop_product (name, category_id, price, stock) VALUES ('Ash tray', 4, 8, 5), ('Milk jug', 4, 16, 11);
      UPDATE shop_product SET name = 'Hob kettle' WHERE name = 'Steel kettle';
  proof:
    - Verify the "Name" column is sorted ascending

admin-sort-by-price:
  broken:
    what: the Travel mug is sorted by a price that it no longer has
    query:
      old: ORDER BY "shop_product"."price"
      new: ORDER BY iif("shop_product"."id" = 7, 13, "shop_product"."price")
  changed:
    what: other prices, with another product the most expensive
    sql: |
      UPDATE shop_product SET price = price + 2;
      UPDATE shop_product SET price = 129 WHERE name = 'Copper kettle';
  proof:
    - Click the "Price" link
    - Verify the "Price" column is sorted ascending
    - Click the "Price" link
    - Verify the "Price" column is sorted descending

admin-cheapest-kettle:
  broken:
    what: the link of the cheapest kettle opens the dearest
    response: {old: /product/3/change/, new: /product/1/change/}
  changed:
    what: the Steel kettle is now the cheapest
    sql: UPDATE shop_product SET price = 24.50 WHERE name = 'Steel kettle'
  proof:
    - Go to /admin/shop/product/?q=kettle&o=3
    - Verify the "Price" column is sorted ascending
    - Remember the text of css "#result_list tbody tr:first-child th" as kettle
    - Click the "${kettle}" link
    - Verify "Name" has value "${kettle}"

admin-search:
  broken:
    what: the search also finds the Linen towel
    query:
      old: '"shop_product"."name" LIKE'
      new: '"shop_product"."id" = 11 OR "shop_product"."name" LIKE'
  changed:
    what: one mug is added and one is renamed
    sql: |
      INSERT INTO shop_product (name, category_id, price, stock) VALUES ('Camping mug', 2, 7.80, 14);
      UPDATE shop_product SET name = 'Thermal mug' WHERE name = 'Travel mug';
  proof:
    - Fill "Search" with "mug"
    - Press Enter
    - Verify the URL contains "q=mug"
    - Verify every row has "mug" in "Name"

admin-edit-price:
  broken:
    what: the success message shows, but the price stays
    sql: |
      CREATE TRIGGER keep_price AFTER UPDATE ON shop_product
      BEGIN UPDATE shop_product SET price = old.price WHERE id = old.id; END
  changed:
    what: other ids, prices and stock
    sql: UPDATE shop_product SET id = id + 300, price = price + 0.40, stock = stock + 6
  proof:
    - Click the "Enamel mug" link
    - Fill "Price" with "11.25"
    - Click "Save"
    - Verify "was changed successfully" is visible
    - Verify the "Price" cell in the row "Enamel mug" is "11.25"

admin-empty-form:
  broken:
    what: the empty product is saved
    fault: nothing is required
  changed:
    what: the form offers other categories
    sql: |
      INSERT INTO shop_category (name) VALUES ('Gifts');
      UPDATE shop_category SET name = 'Cups and mugs' WHERE name = 'Cups';
  proof:
    - Click "Save"
    - Verify "Please correct the errors below" is visible

admin-add-check-delete:
  broken:
    what: the deletion is confirmed, but the category stays
    sql: CREATE TRIGGER keep_category BEFORE DELETE ON shop_category BEGIN SELECT RAISE(IGNORE); END
  changed:
    what: two more categories, and so another id and place for the new one
    sql: INSERT INTO shop_category (id, name) VALUES (40, 'Gifts'), (41, 'Spare parts')
  proof:
    - Go to /admin/shop/category/add/
    - Fill "Name" with "Seasonal ${unique}"
    - Click "Save"
    - Click the "Seasonal ${unique}" link in the table "#result_list"
    - Click the "Delete" link
    - Click "Yes, I’m sure"
    - Verify "was deleted successfully" is visible
    - Verify no row has "Seasonal ${unique}" in "Name"

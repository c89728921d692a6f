-- The shop that Django's admin shows. Django creates the tables. All names are made up.
INSERT INTO shop_category (id, name) VALUES (1, 'Kettles'), (2, 'Cups'), (3, 'Teapots'), (4, 'Accessories');

INSERT INTO shop_product (id, name, category_id, price, stock) VALUES
  (1, 'Copper kettle', 1, 64.00, 7),
  (2, 'Steel kettle', 1, 38.50, 21),
  (3, 'Glass kettle', 1, 29.90, 12),
  (4, 'Whistling kettle', 1, 45.00, 3),
  (5, 'Enamel mug', 2, 9.50, 48),
  (6, 'Stoneware mug', 2, 14.00, 30),
  (7, 'Travel mug', 2, 18.75, 16),
  (8, 'Iron teapot', 3, 112.00, 4),
  (9, 'Porcelain teapot', 3, 52.00, 9),
  (10, 'Bamboo strainer', 4, 6.25, 60),
  (11, 'Linen towel', 4, 12.40, 25);

INSERT INTO shop_customer (id, name, city, email) VALUES
  (11, 'Alice Marsh', 'York', 'alice@example.test'),
  (12, 'Bob Tanner', 'Bath', 'bob@example.test'),
  (13, 'Carol Finch', 'Derby', 'carol@example.test'),
  (14, 'Dan Orchard', 'Hull', 'dan@example.test'),
  (15, 'Erin Wick', 'Exeter', 'erin@example.test'),
  (16, 'Farid Lowell', 'Dundee', 'farid@example.test'),
  (17, 'Greta Pike', 'Bangor', 'greta@example.test');

INSERT INTO shop_order (id, customer_id, placed, status, total) VALUES
  (1041, 11, '2024-03-02', 'shipped', 73.50),
  (1042, 13, '2024-03-05', 'cancelled', 112.00),
  (1043, 14, '2024-03-09', 'shipped', 28.00),
  (1044, 16, '2024-03-12', 'pending', 57.25),
  (1045, 12, '2024-03-14', 'pending', 38.50),
  (1046, 17, '2024-03-18', 'shipped', 18.65),
  (1047, 13, '2024-03-21', 'pending', 64.00),
  (1048, 11, '2024-03-25', 'pending', 104.00);

INSERT INTO shop_invoice (id, customer_id, issued) VALUES
  (201, 11, '2024-03-03'), (202, 14, '2024-03-10'), (203, 17, '2024-03-19');

INSERT INTO shop_line (id, invoice_id, description, quantity, unit_price) VALUES
  (1, 201, 'Copper kettle', 1, 64.00),
  (2, 201, 'Enamel mug', 4, 9.50),
  (3, 201, 'Linen towel', 2, 12.40),
  (4, 201, 'Delivery', 1, 4.95),
  (5, 202, 'Stoneware mug', 2, 14.00),
  (6, 203, 'Bamboo strainer', 3, 6.25),
  (7, 203, 'Porcelain teapot', 1, 52.00);

-- The to-dos that /start/CASE puts into the browser's storage.
CREATE TABLE todos (id INTEGER PRIMARY KEY, title TEXT, completed INTEGER);

INSERT INTO todos VALUES
  (10, 'Buy milk', 1),
  (20, 'Walk the dog', 0),
  (30, 'Water the plants', 0),
  (40, 'Book the dentist', 1),
  (50, 'Pay the rent', 0),
  (60, 'Return the library books', 0);

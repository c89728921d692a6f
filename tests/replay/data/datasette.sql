-- The library that Datasette shows. All names and titles are made up.
CREATE TABLE authors (id INTEGER PRIMARY KEY, name TEXT, country TEXT);
CREATE TABLE books (
  id INTEGER PRIMARY KEY,
  title TEXT,
  author INTEGER REFERENCES authors (id),
  genre TEXT,
  year INTEGER,
  pages INTEGER
);
CREATE VIRTUAL TABLE books_fts USING fts5 (title, content="books");

INSERT INTO authors VALUES
  (1, 'Mara Quillon', 'Ireland'),
  (2, 'Tobias Fernwick', 'Canada'),
  (3, 'Ines Valdorra', 'Chile'),
  (4, 'Kenji Aldermoor', 'Japan'),
  (5, 'Odile Brackwater', 'France');

INSERT INTO books VALUES
  (1, 'The Brine Road', 2, 'Novel', 2004, 412),
  (2, 'A River in Pewter', 1, 'Poetry', 2015, 88),
  (3, 'Lanterns at Low Tide', 3, 'Novel', 1998, 356),
  (4, 'Counting the Herons', 4, 'Nature', 2010, 204),
  (5, 'Small Hours, Tall Grass', 1, 'Poetry', 2021, 72),
  (6, 'The Clockwinder''s Ledger', 5, 'Novel', 1987, 530),
  (7, 'Down the Slate River', 4, 'Nature', 2018, 261),
  (8, 'Bread and Brass', 2, 'History', 1993, 318),
  (9, 'Notes on Moss', 4, 'Nature', 2007, 149),
  (10, 'The Ninth Orchard', 3, 'Novel', 2012, 297),
  (11, 'River Tolls and Ferrymen', 5, 'History', 2001, 445),
  (12, 'Kite Weather', 3, 'Poetry', 1979, 64),
  (13, 'An Atlas of Attics', 5, 'Novel', 2019, 383);

INSERT INTO books_fts (books_fts) VALUES ('rebuild');

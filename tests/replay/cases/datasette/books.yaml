datasette-sort:
  broken:
    what: the book of 2007 comes after that of 2010
    query: {old: order by year, new: 'order by iif(year = 2007, 2011, year)'}
  changed:
    what: an older book and a newer one are added
    sql: |
      INSERT INTO books VALUES (14, 'The Tin Almanac', 2, 'History', 1962, 230),
        (15, 'Fog Signals', 1, 'Poetry', 2023, 90)
  proof:
    - Click the "year" link in the table
    - Verify the "year" column is sorted ascending

datasette-filter:
  broken:
    what: the filter lets the book of 2010 through
    query: {old: '"year" > ', new: '"year" >= '}
  changed:
    what: two recent books are added, and one is withdrawn
    sql: |
      INSERT INTO books VALUES (14, 'The Tin Almanac', 2, 'History', 2011, 230),
        (15, 'Fog Signals', 1, 'Poetry', 2023, 90);
      DELETE FROM books WHERE id = 10;
  proof:
    - Select "year" from css "[name=_filter_column]"
    - Select ">" from css "[name=_filter_op]"
    - Fill css "[name=_filter_value]" with "2010"
    - Click "Apply"
    - Verify "where year > 2010" is visible
    - Click the "year" link in the table
    - Verify the "year" column is sorted ascending
    - Verify the text of css "tbody tr:first-child .col-year" is greater than 2010

datasette-search:
  broken:
    what: one of the three books is missing from the search index
    sql: INSERT INTO books_fts (books_fts, rowid, title) SELECT 'delete', id, title FROM books WHERE id = 7
  changed:
    what: a fourth book has the word in its title
    sql: |
      INSERT INTO books VALUES (14, 'The River Almanac', 2, 'History', 1962, 230);
      INSERT INTO books_fts (books_fts) VALUES ('rebuild');
  # Datasette's `contains` filter does not use the search index.
  proof:
    - Go to /library/books?title__contains=river
    - Remember the text matching "(\d+) rows where" as books
    - Go to /library/books
    - Fill "Search" with "river"
    - Press Enter
    - Verify "${books} rows where search matches" is visible
    - Verify every row has "river" in "title"

datasette-facet-count:
  broken:
    what: the facet counts three books, but only two are listed
    query:
      old: pages from books where "genre" = :p0 order by
      new: pages from books where "genre" = :p0 and id != 5 order by
  changed:
    what: two more books of poetry
    sql: |
      INSERT INTO books VALUES (14, 'The Tin Almanac', 2, 'Poetry', 1962, 230),
        (15, 'Fog Signals', 1, 'Poetry', 2023, 90)
  proof:
    - Remember the text matching "^Poetry (\d+)$" as promised
    - Click the "Poetry" link
    - Verify the URL contains "genre=Poetry"
    - Verify the count of css "tbody tr" is "${promised}"

datasette-every-author:
  broken:
    what: one book has no author
    sql: UPDATE books SET author = NULL WHERE id = 9
  changed:
    what: a book by a new author is added, and an author is renamed
    sql: |
      INSERT INTO authors VALUES (6, 'Priya Stonemere', 'India');
      INSERT INTO books VALUES (14, 'The Tin Almanac', 6, 'History', 1962, 230);
      UPDATE authors SET name = 'Mara Quillon-Reed' WHERE id = 1;
  proof:
    - Verify the count of css "td.col-author a" is the count of css "tbody tr"

datasette-next-page:
  broken:
    what: the second page begins with the last book of the first
    query: {old: 'id > :p0', new: 'id >= :p0'}
  changed:
    what: a book is withdrawn, so that the first page ends with another
    sql: DELETE FROM books WHERE id = 2
  proof:
    - Remember the text of css "tbody tr:last-child .col-id" as last
    - Click "Next page"
    - Verify the URL contains "_next"
    - Verify the "id" column is sorted ascending
    - Verify the text of css "tbody tr:first-child .col-id" is greater than "${last}"

datasette-follow-author:
  broken:
    what: the link opens the record of another author
    response: {old: 'href="/library/authors/2"', new: 'href="/library/authors/3"'}
  changed:
    what: the authors have other ids
    sql: |
      UPDATE authors SET id = id + 40;
      UPDATE books SET author = author + 40;
  proof:
    - Click "Tobias Fernwick" in the row "The Brine Road"
    - Verify the URL contains "/library/authors/"
    - Verify some row has "Tobias Fernwick" in "name"

datasette-sql-count:
  broken:
    what: the overview counts one book too few
    response: {old: 13 rows, new: 12 rows, path: /library}
  changed:
    what: two more books
    sql: |
      INSERT INTO books VALUES (14, 'The Tin Almanac', 2, 'History', 1962, 230),
        (15, 'Fog Signals', 1, 'Poetry', 2023, 90)
  proof:
    - Remember the text matching "year, pages\s+(\d+) rows" as stated
    - Go to /library?sql=select+count(*)+as+books+from+books
    - Verify every row has "${stated}" in "books"

datasette-export:
  broken:
    what: the file also holds a novel
    query: {old: 'where "genre" = :p0', new: 'where id = 10 or "genre" = :p0', path: .csv}
  changed:
    what: one more book of poetry, and one more novel
    sql: |
      INSERT INTO books VALUES (14, 'The Tin Almanac', 2, 'Novel', 1962, 230),
        (15, 'Fog Signals', 1, 'Poetry', 2023, 90)
  # No direct step says what a download lacks. The link shows the same file as a page.
  proof:
    - Check "download file"
    - Click "Export CSV"
    - Verify the download contains "Kite Weather"
    - Click the "CSV" link
    - Verify the HTML contains "Kite Weather,3"
    - Verify the HTML does not contain "Novel"

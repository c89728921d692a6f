# Each test ends with one open-ended step. cases/ has its breakage and its harmless change, under the same id.
# The steps before it have a long time limit, since the first page is slow to load on a busy machine.
name: Replay
tests:
  - id: admin-sorted-by-name
    steps:
      - Go to /start/admin-sorted-by-name within 30 seconds
      - Go to /admin/shop/product/ within 30 seconds
      - expect: The products are listed in alphabetical order

  - id: admin-sort-by-price
    steps:
      - Go to /start/admin-sort-by-price within 30 seconds
      - Go to /admin/shop/product/ within 30 seconds
      - Sort the products by price, most expensive first

  - id: admin-cheapest-kettle
    steps:
      - Go to /start/admin-cheapest-kettle within 30 seconds
      - Go to /admin/shop/product/ within 30 seconds
      - Open the cheapest kettle

  - id: admin-search
    steps:
      - Go to /start/admin-search within 30 seconds
      - Go to /admin/shop/product/ within 30 seconds
      - Search for mug and check that only mugs come up

  - id: admin-edit-price
    steps:
      - Go to /start/admin-edit-price within 30 seconds
      - Go to /admin/shop/product/ within 30 seconds
      - Change the price of the Enamel mug to 11.25

  - id: admin-empty-form
    steps:
      - Go to /start/admin-empty-form within 30 seconds
      - Go to /admin/shop/product/add/ within 30 seconds
      - Try to save the product without filling anything in. It should be refused

  - id: admin-add-check-delete
    steps:
      - Go to /start/admin-add-check-delete within 30 seconds
      - Go to /admin/shop/category/ within 30 seconds
      - Add a category called Seasonal ${unique}, check that it is listed, then delete it again

  - id: admin-delete-second
    steps:
      - Go to /start/admin-delete-second within 30 seconds
      - Go to /admin/shop/order/ within 30 seconds
      - Delete the second order in the list

  - id: admin-ship-one
    steps:
      - Go to /start/admin-ship-one within 30 seconds
      - Go to /admin/shop/order/ within 30 seconds
      - Mark Bob's order as shipped

  - id: admin-filter
    steps:
      - Go to /start/admin-filter within 30 seconds
      - Go to /admin/shop/order/ within 30 seconds
      - Show only the pending orders

  - id: admin-current-filter
    steps:
      - Go to /start/admin-current-filter within 30 seconds
      - Go to /admin/shop/order/?status__exact=shipped within 30 seconds
      - expect: Shipped is highlighted as the current filter

  - id: admin-count
    steps:
      - Go to /start/admin-count within 30 seconds
      - Go to /admin/shop/order/ within 30 seconds
      - Verify that the number of orders given under the list matches the rows shown

  - id: admin-confirmation
    steps:
      - Go to /start/admin-confirmation within 30 seconds
      - Go to /admin/shop/order/ within 30 seconds
      - Click the first link in the last row of the table within 30 seconds
      - Save the order and make sure that a confirmation message appears

  - id: admin-create-then-open
    steps:
      - Go to /start/admin-create-then-open within 30 seconds
      - Go to /admin/shop/customer/ within 30 seconds
      - Create a customer named Cafe ${unique} in Leeds, then open it from the list and check its details

  - id: admin-cancel-deletion
    steps:
      - Go to /start/admin-cancel-deletion within 30 seconds
      - Go to /admin/shop/customer/ within 30 seconds
      - Start deleting Erin Wick but back out at the confirmation. She should still be a customer

  - id: admin-invoice-total
    steps:
      - Go to /start/admin-invoice-total within 30 seconds
      - Go to /admin/shop/invoice/201/change/ within 30 seconds
      - expect: The invoice's total equals the sum of its lines

  - id: admin-list-matches-page
    steps:
      - Go to /start/admin-list-matches-page within 30 seconds
      - Go to /admin/shop/invoice/ within 30 seconds
      - Open the newest invoice and check that its total is the one shown in the list

  - id: admin-add-line
    steps:
      - Go to /start/admin-add-line within 30 seconds
      - Go to /admin/shop/invoice/201/change/ within 30 seconds
      - Add a line for 2 of Gift box at 3.50 each, save, and check that the total has gone up by 7.00

  - id: datasette-sort
    steps:
      - Go to /start/datasette-sort within 30 seconds
      - Go to /library/books within 30 seconds
      - Put the books in order of year, oldest first

  - id: datasette-filter
    steps:
      - Go to /start/datasette-filter within 30 seconds
      - Go to /library/books within 30 seconds
      - Filter the table to the books published after 2010

  - id: datasette-search
    steps:
      - Go to /start/datasette-search within 30 seconds
      - Go to /library/books within 30 seconds
      - Search for river. All the books with that word in their title should be found

  - id: datasette-facet-count
    steps:
      - Go to /start/datasette-facet-count within 30 seconds
      - Go to /library/books?_facet=genre within 30 seconds
      - Pick Poetry in the genre facet and check that you get as many books as the facet promised

  - id: datasette-every-author
    steps:
      - Go to /start/datasette-every-author within 30 seconds
      - Go to /library/books within 30 seconds
      - Verify that every book has an author

  - id: datasette-next-page
    steps:
      - Go to /start/datasette-next-page within 30 seconds
      - Go to /library/books?_size=5 within 30 seconds
      - Move on to the next page of books and check that none is repeated from the first

  - id: datasette-follow-author
    steps:
      - Go to /start/datasette-follow-author within 30 seconds
      - Go to /library/books within 30 seconds
      - Open the record of the author who wrote The Brine Road

  - id: datasette-sql-count
    steps:
      - Go to /start/datasette-sql-count within 30 seconds
      - Go to /library within 30 seconds
      - Count the books with an SQL query and check that the result agrees with the row count on this page

  - id: datasette-export
    steps:
      - Go to /start/datasette-export within 30 seconds
      - Go to /library/books?genre=Poetry within 30 seconds
      - Download these rows as a CSV file and check that it holds the poetry books and no others

  - id: todomvc-add
    steps:
      - Go to /start/todomvc-add within 30 seconds
      - Go to /todos/ within 30 seconds
      - Add a to-do called Ring ${unique} and check that it goes to the bottom of the list

  - id: todomvc-rename
    steps:
      - Go to /start/todomvc-rename within 30 seconds
      - Go to /todos/ within 30 seconds
      - Rename "Walk the dog" to "Walk the puppy"

  - id: todomvc-complete
    steps:
      - Go to /start/todomvc-complete within 30 seconds
      - Go to /todos/ within 30 seconds
      - Tick off the rent. The number of items left should go down by one

  - id: todomvc-counter
    steps:
      - Go to /start/todomvc-counter within 30 seconds
      - Go to /todos/ within 30 seconds
      - expect: The counter shows how many to-dos are still open

  - id: todomvc-clear-completed
    steps:
      - Go to /start/todomvc-clear-completed within 30 seconds
      - Go to /todos/ within 30 seconds
      - Get rid of the finished to-dos

  - id: todomvc-active
    steps:
      - Go to /start/todomvc-active within 30 seconds
      - Go to /todos/ within 30 seconds
      - Show only what is still to be done

  - id: todomvc-remove
    steps:
      - Go to /start/todomvc-remove within 30 seconds
      - Go to /todos/ within 30 seconds
      - Remove "Water the plants" from the list

  - id: todomvc-complete-all
    steps:
      - Go to /start/todomvc-complete-all within 30 seconds
      - Go to /todos/ within 30 seconds
      - Mark everything as done in one go

  - id: todomvc-reload
    steps:
      - Go to /start/todomvc-reload within 30 seconds
      - Go to /todos/ within 30 seconds
      - Complete the last to-do, then reload the page and check that it is still done

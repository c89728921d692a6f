todomvc-add:
  broken:
    what: the new to-do goes above the last one
    response: {old: todos.push(updateData), new: 'todos.splice(-1, 0, updateData)'}
  changed:
    what: two more to-dos, one of them last
    sql: INSERT INTO todos VALUES (25, 'Post the parcel', 1), (70, 'Clean the oven', 0)
  proof:
    - Fill "What needs to be done?" with "Ring ${unique}"
    - Press Enter
    - Verify the text of css "#todo-list li:last-child label" is "Ring ${unique}"

todomvc-rename:
  broken:
    what: the new name is added as another to-do, and the old one stays
    response:
      old: 'that.model.update(id, {title: title}, function () {'
      new: 'that.model.create(title, function () { return that._filter(true);'
  changed:
    what: a to-do is added above it, and its neighbour is renamed
    sql: |
      INSERT INTO todos VALUES (5, 'Post the parcel', 0);
      UPDATE todos SET title = 'Water the garden' WHERE id = 30;
  proof:
    - Double-click "Walk the dog"
    - Fill the last field with "Walk the puppy"
    - Press Enter
    - Verify "Walk the puppy" is visible
    - Verify "Walk the dog" is not visible

todomvc-complete:
  broken:
    what: the to-do is ticked, but the counter stays
    response: {old: if (!silent), new: if (silent)}
  changed:
    what: two more open to-dos
    sql: INSERT INTO todos VALUES (25, 'Post the parcel', 0), (70, 'Clean the oven', 0)
  # No direct step subtracts. A counter that is right before and after has gone down by one.
  proof:
    - Verify the count of css "#todo-list .toggle:not(:checked)" is the text of css "#todo-count strong"
    - Check the checkbox in the row "Pay the rent"
    - Verify the count of css "#todo-list .toggle:not(:checked)" is the text of css "#todo-count strong"

todomvc-counter:
  broken:
    what: the counter includes the finished to-dos
    response: {old: "'updateElementCount', todos.active", new: "'updateElementCount', todos.total"}
  changed:
    what: one more to-do is finished
    sql: UPDATE todos SET completed = 1 WHERE id = 30
  proof:
    - Verify the count of css "#todo-list .toggle:not(:checked)" is the text of css "#todo-count strong"

todomvc-clear-completed:
  broken:
    what: an open to-do goes with them
    response: {old: that.removeItem(item.id);, new: 'that.removeItem(item.id); that.removeItem(50);'}
  changed:
    what: one more finished to-do, and one more open
    sql: INSERT INTO todos VALUES (25, 'Post the parcel', 1), (70, 'Clean the oven', 0)
  proof:
    - Remember the text matching "(\d+) items left" as open
    - Click "Clear completed"
    - Verify the count of css "#todo-list .toggle:checked" is 0
    - Verify the count of css "#todo-list li" is "${open}"

todomvc-active:
  broken:
    what: the filter lets one finished to-do through
    response:
      old: if (query[q] !== todo[q])
      new: if (query[q] !== todo[q] && !(query[q] === false && todo.id === 40))
  changed:
    what: one more finished to-do, and two more open
    sql: INSERT INTO todos VALUES (5, 'Clean the oven', 0), (25, 'Post the parcel', 1), (70, 'Oil the bike', 0)
  proof:
    - Click the "Active" link
    - Verify "Walk the dog" is visible
    - Verify the count of css "#todo-list .toggle:checked" is 0

todomvc-remove:
  broken:
    what: the to-do above it is removed instead
    response: {old: that.removeItem(item.id);, new: that.removeItem(item.id - 10);}
  changed:
    what: a to-do is added above it, and another is finished
    sql: |
      INSERT INTO todos VALUES (5, 'Post the parcel', 0);
      UPDATE todos SET completed = 1 WHERE id = 50;
  proof:
    - Hover "Water the plants"
    - Click the button in the row "Water the plants"
    - Verify "Water the plants" is not visible
    - Verify "Walk the dog" is visible

todomvc-complete-all:
  broken:
    what: the last to-do stays open
    response:
      old: 'that.model.read({ completed: !completed }, function (data) {'
      new: 'that.model.read({ completed: !completed }, function (data) { data.pop();'
  changed:
    what: two more to-dos, and one is renamed
    sql: |
      INSERT INTO todos VALUES (25, 'Post the parcel', 0), (70, 'Clean the oven', 0);
      UPDATE todos SET title = 'Water the garden' WHERE id = 30;
  proof:
    - Click css "#toggle-all"
    - Verify "0 items left" is visible
    - Verify the count of css "#todo-list .toggle:not(:checked)" is 0

todomvc-reload:
  broken:
    what: the tick is kept until the page is reloaded
    response:
      old: var todo = new Todo('todos-vanillajs');
      new: >-
        var todo = new Todo('todos-vanillajs'), before = localStorage['todos-vanillajs'];
        $on(window, 'pagehide', function () { localStorage['todos-vanillajs'] = before; });
  changed:
    what: another to-do is last
    sql: INSERT INTO todos VALUES (70, 'Clean the oven', 0)
  proof:
    - Check css "#todo-list li:last-child .toggle"
    - Reload
    - Verify css "#todo-list li:last-child .toggle" is checked

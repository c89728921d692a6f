# Troupe's test of its own dashboard. tests/product/dashboard.rs runs a batch, serves it, and runs this against that.
name: Dashboard
vars:
  batch: BATCH   # the test puts the batch's id here
  modelled: MODELLED   # and here that of a batch in which a model took a step

setup:
  - Go to /sign-in
  - Fill "Token" with "${secret.PASSWORD}"
  - Click "Sign in"
  - Verify "Sign out" is visible

tests:
  - name: A model's step shows what it saw, did and proved
    steps:
      - Go to /ui/threads/${modelled}.0.1
      - Verify "Step 2 of 2" is visible
      - Click the first "The outline that it saw"
      - Verify "People" is visible
      - Verify "from the model" is visible
      - Verify "Evidence" is visible

  - name: The front page lists batches
    steps:
      - Go to /
      - Verify "2 failed" is visible
      - Click the last "Night"
      - Verify "4 in all" is visible

  - name: A batch leads with its causes
    steps:
      - Go to /ui/batches/${batch}
      - Verify "2 tests, 1 cause" is visible
      - Verify "Passed only on a retry" is visible
      - Verify "2 in a row" is visible
      - Verify "<script>document.title = 'ran'</script>" is visible
      - Verify the title is "Night · Troupe"

  - name: Filters narrow the tests
    steps:
      - Go to /ui/batches/${batch}
      - Click "1 passed"
      - Verify "1 listed" is visible
      - Verify "Order 12 ships" is not visible
      - Click "4 in all"
      - Fill "Filter tests" with "order 12"
      - Press Enter
      - Verify "1 test, 1 cause" is visible

  - name: The keyboard steps through a thread
    steps:
      - Go to /ui/batches/${batch}
      - Click the first "Order 12 ships"
      - Verify "Step 3 of 4" is visible
      - Verify "the depot is down" is visible
      - Press k
      - Verify "Step 2 of 4" is visible
      - Verify the URL contains "#step-2"
      - Press End
      - Verify "This step has not been taken" is visible
      - Press Home
      - Press ArrowDown
      - Reload
      - Verify "Step 2 of 4" is visible
      - Press f
      - Verify "Step 3 of 4" is visible
      - Click "Attempt 1"
      - Verify the URL contains ".0.1"
      - Click "History"
      - Verify "2 failed" is visible

  - name: A fork starts before its step
    steps:
      - Go to /ui/batches/${batch}
      - Click the first "Order 12 ships"
      - Click "Fork from this step"
      - Verify "as a fork of" is visible
      - Verify "Step 3 of 4" is visible
      - Click "Stop"
      - Verify "the thread was stopped" is visible

  - name: A message becomes the next step
    steps:
      - Go to /ui/batches/${batch}
      - Click the first "Order 345 ships"
      - Fill "Next step" with "Go back"
      - Click "Send"
      - Verify "Step 5 of 5" is visible

  - name: A rerun says what it waits for, and can be cancelled
    steps:
      - Go to /ui/batches/${batch}
      - Click "Rerun failures"
      - 'Verify "Waiting for a worker that has: browser" is visible'
      - Click "Cancel batch"
      - Verify "2 cancelled" is visible
      - Click "Workers"
      - Verify "No worker is live" is visible

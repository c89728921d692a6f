# Zoë's shop
# Do the setup
setup: [Go to /, Click "A", 'Verify "a, b: c" is visible', Reload]
teardown:
# Do the teardown
- Click "A"
- 'Verify "a, b: c" is visible'
groups:
  shared:
    # Do what is shared
    - Click "A"
    - 'Verify "a, b: c" is visible'
tests:
  - id: items
    steps:
      - use: shared
      # Do it
      - Click "A"
      - 'Verify "a, b: c" is visible'   # a remark
      # Do it in quotes
      - Click "A"
      - 'Verify "a, b: c" is visible'
      # Do this: and that
      - Click "A"
      - 'Verify "a, b: c" is visible'
      # Do as follows:
      - Click "A"
      - 'Verify "a, b: c" is visible'
      # Do order "No #5" now
      - Click "A"
      - 'Verify "a, b: c" is visible'
      # Do it over two lines
      - Click "A"
      - 'Verify "a, b: c" is visible'
      # Do it in a block
      # of two lines
      - Click "A"
      - 'Verify "a, b: c" is visible'

      - use: shared
      - visual: Do not touch this
    teardown: &tidy
      # Do the tidying
      - Click "A"
      - 'Verify "a, b: c" is visible'
  - id: maps
    steps:
      # Do it alone
      - Click "A"
      - 'Verify "a, b: c" is visible'
      # Do it first
      - Click "A"
      - step: 'Verify "a, b: c" is visible'
        # All is well
        expect:
          - Verify "A" is visible
          - Verify there are no console errors
      - expect:
          # All is listed
          - Verify "A" is visible
          - Verify there are no console errors
          - '"B" is visible'
      - expect:
          # All is below
          - Verify "A" is visible
          - Verify there are no console errors
      # Do it in braces
      # All is in braces
      - Click "A"
      - {step: 'Verify "a, b: c" is visible', expect: [Verify "A" is visible, Verify there are no console errors]}
    teardown: *tidy
  # Do it
  # Do it
  - {id: flow, steps: [Click "A", 'Verify "a, b: c" is visible', Click "A", 'Verify "a, b: c" is visible']}
  - id: rows
    examples: [{word: a}, {word: b}]
    steps: [
      # Do it with ${word}
      Click "A",
      'Verify "a, b: c" is visible',
      Reload
    ]
  - name: A scenario
    # Do all of it
    steps:
      - Click "A"
      - 'Verify "a, b: c" is visible'

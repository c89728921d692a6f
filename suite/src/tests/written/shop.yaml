# Zoë's shop
setup: [Go to /, Do the setup, Reload]
teardown:
- Do the teardown
groups:
  shared:
    - Do what is shared
tests:
  - id: items
    steps:
      - use: shared
      - Do it   # a remark
      - "Do it in quotes"
      - Do this: and that
      - Do as follows:
      - Do order "No #5" now
      - Do it over
        two lines
      - |
        Do it in a block
        of two lines

      - use: shared
      - visual: Do not touch this
    teardown: &tidy
      - Do the tidying
  - id: maps
    steps:
      - step: Do it alone
      - step: Do it first
        expect: All is well
      - expect:
          - All is listed
          - '"B" is visible'
      - expect:
          All is below
      - {step: Do it in braces, expect: All is in braces}
    teardown: *tidy
  - {id: flow, steps: [Do it, Do it]}
  - id: rows
    examples: [{word: a}, {word: b}]
    steps: [
      "Do it with ${word}",
      Reload
    ]
  - name: A scenario
    scenario: >-
      Do all
      of it

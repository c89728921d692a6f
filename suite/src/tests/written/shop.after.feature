Feature: Zoë's shop
  Background:
    # Given Do the setup
    Given Click "A"
    And Verify "a, b: c" is visible

  Scenario: Plain
    # When Do it
    When Click "A"
    And Verify "a, b: c" is visible
    # And Do it with a table
    #   | a | b |
    #   # a remark
    #   | 1 | 2 |
    And Click "A"
    And Verify "a, b: c" is visible
    # * Do it with a text
    #   """
    #   one
    #
    #   two
    #   """
    * Click "A"
    * Verify "a, b: c" is visible
    # Then All is well
    Then Verify "A" is visible
    And Verify there are no console errors
    # And All is listed
    And Verify "A" is visible
    And Verify there are no console errors

  Scenario Outline: Rows
    When I go to /<page>
    # And Do it for each
    And Click "A"
    And Verify "a, b: c" is visible

    Examples:
      | page |
      | a    |
      | b    |

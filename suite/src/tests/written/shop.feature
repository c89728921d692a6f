Feature: Zoë's shop
  Background:
    Given Do the setup

  Scenario: Plain
    When Do it
    And Do it with a table
      | a | b |
      # a remark
      | 1 | 2 |
    * Do it with a text
      """
      one

      two
      """
    Then All is well
    And All is listed

  Scenario Outline: Rows
    When I go to /<page>
    And Do it for each

    Examples:
      | page |
      | a    |
      | b    |

# The journeys that gitea.rs times, on the repositories that it makes. benches/peers/playwright/gitea.spec.js has the same.
name: Gitea, timed
users:
  ada:
    - Go to /user/login
    - Fill "Username or Email Address" with "ada"
    - Fill "Password" with "${secret.PASSWORD}"
    - Click the "Sign In" button
    - Verify the title contains "ada - Dashboard"
user: ada
tests:
  - name: Open an issue
    steps:
      - Go to /ada/kettle/issues/new
      - Fill "Title" with "Handle ${unique}"
      - Fill "Leave a comment" with "It gets **hot**"
      - Click "Create Issue"
      - Verify "It gets hot" is visible
  - name: Comment on an issue
    steps:
      - Go to /ada/kettle/issues/1
      - Fill "Leave a comment" with "Fixed with **tape** ${unique}"
      - Click the "Comment" button
      - Verify "Fixed with tape ${unique}" is visible
  - name: Plan a milestone
    steps:
      - Go to /ada/kettle/milestones/new
      - Fill "Title" with "Version ${unique}"
      - Click "Create Milestone"
      - Verify "has been created" is visible
  - name: Add a label
    steps:
      - Go to /ada/kettle/labels
      - Click the "New Label" button
      - Fill "Label name" with "urgent-${unique}"
      - Fill "Color" with "#e11d21"
      - Click "Save"
      - Verify "urgent-${unique}" is visible
  - name: Sort issues by age
    steps:
      - Go to /ada/teapot/issues
      - Verify "Lid rattles" appears before "Spout leaks"
      - Click "Sort"
      - Click "Oldest"
      - Verify "Spout leaks" appears before "Lid rattles"
  - name: Find a repository and open its issues
    steps:
      - Go to /explore/repos?q=teapot
      - Click the "teapot" link
      - Verify the "teapot" heading is visible
      - Click the "Issues 2" link
      - Verify "Lid rattles" is visible

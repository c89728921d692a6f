# Journeys through Gitea. `./run` starts one with a Mailpit, and runs them. Their own wordings are in phrases.yaml.
name: Gitea
vars:
  repo: kettle-${unique}
  newcomer: user-${unique}
users:
  ada: [I sign in as "ada"]
  bob: [I sign in as "bob"]
user: ada
tests:
  - name: Sign up through a mailed link
    user: none
    steps:
      - Go to /user/sign_up
      - Fill "Username" with "${newcomer}"
      - Fill "Email Address" with "${newcomer}@example.test"
      - Fill "Password" with "${secret.PASSWORD}"
      - Fill "Confirm Password" with "${secret.PASSWORD}"
      - Click the "Register Account" button
      - Verify "A new confirmation email has been sent" is visible
      - Open the email to "${newcomer}@example.test" with the subject "activate your account"
      - Click the first link
      - Fill "Password" with "${secret.PASSWORD}"
      - Click "Confirm Password"
      - Verify "Account has been activated" is visible

  - name: Replace a forgotten password through a mailed link
    user: none
    steps:
      - There is an account for "${newcomer}"
      - Go to /user/forgot_password
      - Fill "Email Address" with "${newcomer}@example.test"
      - Click "Send Account Recovery Email"
      - Verify "A confirmation email has been sent" is visible
      - Open the email to "${newcomer}@example.test" with the subject "Recover your account"
      - Click the first link
      - Fill "New Password" with "${secret.PASSWORD}"
      - Click "Recover Account"
      - Verify the title contains "${newcomer} - Dashboard"

  - name: Bob approves a pull request and Ada merges it
    steps:
      - Ada has a repository
      - '"bob" may write to it'
      - It has the pull request "Say how to care for it"
      - Switch to user "bob"
      - I open its "pulls/1/files"
      - Verify "Descale it monthly." is visible
      - Click the "Review" button
      - Fill "Review comment" with "Reads well"
      - Click "Approve"
      - Verify "approved these changes" is visible
      - Switch to user "ada"
      - I open its "pulls/1"
      - Verify "Reads well" is visible
      - Click "Create merge commit"
      - Verify "Delete Branch" is visible
      - Click "Create merge commit"
      - Verify "Pull request successfully merged and closed" is visible
      - The API gives "$.pull_request.merged" of the issue as "true"

  - name: Bob sees a private repository once Ada has invited him
    steps:
      - Ada has a repository
      - It is private
      - Switch to user "bob"
      - Go to /explore/repos?q=${repo}
      - Verify "No matching results found" is visible
      - Switch to user "ada"
      - I open its "settings/collaboration"
      - Fill "Search users" with "bob"
      - Click "Add Collaborator"
      - Verify "The collaborator has been added" is visible
      - Switch to user "bob"
      - I open the repository

  - name: Open an issue
    steps:
      - Ada has a repository
      - I open its "issues/new"
      - Fill "Title" with "Kettle leaks"
      - Fill "Leave a comment" with "It drips **badly**"
      - Click "Create Issue"
      - Verify "It drips badly" is visible
      - The API gives "$.title" of the issue as "Kettle leaks"

  - name: Close an issue with a comment
    steps:
      - Ada has a repository
      - It has the issue "Kettle leaks"
      - I open its "issues/1"
      - Fill "Leave a comment" with "Fixed with **tape**"
      - Click "Close with Comment"
      - Verify "Fixed with tape" is visible
      - The API gives "$.state" of the issue as "closed"

  - name: A comment that the server loses can be sent again
    steps:
      - Ada has a repository
      - It has the issue "Kettle leaks"
      - I open its "issues/1"
      - Mock POST /ada/*/issues/1/comments with status 503 and "Down for repairs"
      - I comment "Still **dripping**"
      - Verify "Down for repairs" is visible
      - The API gives "$.comments" of the issue as "0"
      - Stop all mocks
      - Click the "Comment" button
      - Verify "Still dripping" is visible
      - The API gives "$.comments" of the issue as "1"

  - name: Sort issues by age
    steps:
      - Ada has a repository
      - It has the issue "Kettle leaks"
      - It has the issue "Lid rattles"
      - I open its "issues"
      - Verify "Lid rattles" appears before "Kettle leaks"
      - Click "Sort"
      - Click "Oldest"
      - Verify "Kettle leaks" appears before "Lid rattles"

  - name: Plan a milestone
    steps:
      - Ada has a repository
      - I open its "milestones/new"
      - Fill "Title" with "Version one"
      - Fill "Due Date (optional) Clear" with "2031-03-14"
      - Click "Create Milestone"
      - Verify "has been created" is visible
      - Click "Edit" in the row "Version one"
      - Verify "Due Date (optional) Clear" has value "2031-03-14"

  - name: Bob stars a repository
    user: bob
    steps:
      - Ada has a repository
      - I open the repository
      - Click "Star"
      - Verify "Unstar" is visible
      - The API gives "$.stars_count" of the repository as "1"

  - name: Delete a repository
    steps:
      - Ada has a repository
      - I open its "settings"
      - Click the "Delete This Repository" button
      - Fill "Repository Name" in the dialog with "${repo}"
      - Click the "Delete Repository" button
      - Verify "The repository has been deleted" is visible
      - Send GET /api/v1/repos/ada/${repo}
      - Verify the response status is 404

  # Fonts differ from machine to machine. Where this fails for that, look at the picture and run `troupe approve`.
  - name: The form to sign in keeps its looks
    user: none
    steps:
      - Go to /user/login
      - Verify the form looks like "sign in"

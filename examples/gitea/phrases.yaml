# Each test has a repository of its own, ada/${repo}. Data is seeded through the API, with Ada's token.
phrases:
  I sign in as {name}:
    - Go to /user/login
    - Fill "Username or Email Address" with "${name}"
    - Fill "Password" with "${secret.PASSWORD}"
    - Click the "Sign In" button
    - Verify the title contains "${name} - Dashboard"

  Ada has a repository:
    - >-
      Send POST /api/v1/user/repos with {"name": "${repo}", "auto_init": true, "description": "Kettle firmware"}
      and the header "Authorization" set to "token ${secret.TOKEN}"
    - Verify the response status is 201
  it has the issue {title}:
    - >-
      Send POST /api/v1/repos/ada/${repo}/issues with {"title": "${title}"}
      and the header "Authorization" set to "token ${secret.TOKEN}"
    - Verify the response status is 201
  it is private:
    - >-
      Send PATCH /api/v1/repos/ada/${repo} with {"private": true}
      and the header "Authorization" set to "token ${secret.TOKEN}"
    - Verify the response status is 200
  '{name} may write to it':
    - >-
      Send PUT /api/v1/repos/ada/${repo}/collaborators/${name} with {"permission": "write"}
      and the header "Authorization" set to "token ${secret.TOKEN}"
    - Verify the response status is 204
  # The file says "Descale it monthly."
  it has the pull request {title}:
    - >-
      Send POST /api/v1/repos/ada/${repo}/contents/care.txt
      with {"new_branch": "care", "content": "RGVzY2FsZSBpdCBtb250aGx5Lgo="}
      and the header "Authorization" set to "token ${secret.TOKEN}"
    - Verify the response status is 201
    - >-
      Send POST /api/v1/repos/ada/${repo}/pulls with {"title": "${title}", "head": "care", "base": "main"}
      and the header "Authorization" set to "token ${secret.TOKEN}"
    - Verify the response status is 201
  there is an account for {name}:
    - >-
      Send POST /api/v1/admin/users
      with {"username": "${name}", "email": "${name}@example.test", "password": "forgotten-${unique}", "must_change_password": false}
      and the header "Authorization" set to "token ${secret.TOKEN}"
    - Verify the response status is 201

  the API gives {path} of the repository as {value}:
    - Send GET /api/v1/repos/ada/${repo} with the header "Authorization" set to "token ${secret.TOKEN}"
    - Verify the response at "${path}" is "${value}"
  the API gives {path} of the issue as {value}:
    - Send GET /api/v1/repos/ada/${repo}/issues/1 with the header "Authorization" set to "token ${secret.TOKEN}"
    - Verify the response at "${path}" is "${value}"

  I open the repository:
    - Go to /ada/${repo}
    - Verify "Kettle firmware" is visible
  I open its "{page}": Go to /ada/${repo}/${page}
  I comment {text}:
    - Fill "Leave a comment" with "${text}"
    - Click the "Comment" button

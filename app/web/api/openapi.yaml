openapi: 3.1.0
info:
  title: Belfry
  version: "1"
  description: >-
    A notification and webhook hub for code forges. An administrator may add the header `Sudo: LOGIN` to act as that person.
    Lists come newest first. What the caller may not see answers 404, as if it did not exist. Answers may gain fields.
    A route either refuses an unknown field with 422, or names the fields that it ignored in the header `Belfry-Ignored-Fields`.
  license: {name: MIT, identifier: MIT}
servers: [{url: /}]
security: [{token: []}]

paths:
  /api/user:
    get:
      operationId: getUser
      tags: [Account]
      summary: The caller
      responses: {"200": {$ref: "#/components/responses/User"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/reviews:
    get:
      operationId: getReviews
      tags: [Account]
      summary: "Failing branches and reviews that wait on the caller, and their own pull requests"
      description: Without limit and list, all five lists come whole.
      parameters:
        - {$ref: "#/components/parameters/filter"}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 200}, description: "The most entries in each list. With list, the default is 50."}
        - name: list
          in: query
          schema: {enum: [red_branches, requests, changed_since_review, waiting_on_you, waiting_on_others]}
          description: Gives a page of this list, and leaves the others empty.
        - {name: cursor, in: query, schema: {type: string}, description: That list's value in next on the page before. It needs list.}
      responses: {"200": {$ref: "#/components/responses/Desk"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/forge-tokens:
    get:
      operationId: listForgeTokens
      tags: [Account]
      summary: The caller's own tokens for the forges, without the tokens themselves
      responses: {"200": {$ref: "#/components/responses/ForgeTokenList"}, default: {$ref: "#/components/responses/Error"}}
    post:
      operationId: addForgeToken
      tags: [Account]
      summary: "Check and store the caller's own token, link their account and start the import. It replaces an earlier token for that forge"
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [token]
              properties:
                connection: {type: string, description: "The connection's name. With kind it is optional, and names the new connection."}
                token: {type: string}
                kind: {enum: [github, gitlab, gitea, forgejo], description: "With it, an administrator connects a new forge in the same step."}
                url: {type: string, description: "The new forge's address. For GitHub and GitLab the default is the public service."}
      responses: {"201": {$ref: "#/components/responses/ForgeToken"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/forge-tokens/{connection}:
    parameters: [{name: connection, in: path, required: true, schema: {type: string}, description: The connection's name.}]
    patch:
      operationId: editForgeToken
      tags: [Account]
      summary: "Choose whether Read, Done and Unsubscribe are done on the forge too"
      requestBody: {content: {application/json: {schema: {type: object, required: [writes_back], properties: {writes_back: {type: boolean}}}}}}
      responses: {"200": {$ref: "#/components/responses/ForgeToken"}, default: {$ref: "#/components/responses/Error"}}
    delete:
      operationId: removeForgeToken
      tags: [Account]
      summary: "Remove the token, and all that only it brought"
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/push-subscriptions:
    get:
      operationId: listBrowsers
      tags: [Account]
      summary: Browsers with push
      responses: {"200": {$ref: "#/components/responses/BrowserList"}, default: {$ref: "#/components/responses/Error"}}
    post:
      operationId: addBrowser
      tags: [Account]
      summary: Turn push on in a browser
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [endpoint, keys]
              properties: {endpoint: {type: string}, keys: {$ref: "#/components/schemas/BrowserKeys"}}
      responses: {"201": {$ref: "#/components/responses/Browser"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/push-subscriptions/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    delete:
      operationId: removeBrowser
      tags: [Account]
      summary: Turn push off in a browser
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/push-subscriptions/{id}/test:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: testBrowser
      tags: [Account]
      summary: Send a test push
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/destinations:
    get:
      operationId: listDestinations
      tags: [Account]
      summary: Where the caller gets chat messages, without the secrets
      responses: {"200": {$ref: "#/components/responses/DestinationList"}, default: {$ref: "#/components/responses/Error"}}
    post:
      operationId: addDestination
      tags: [Account]
      summary: Add a destination. Nothing is sent to it yet
      requestBody:
        content:
          application/json:
            schema:
              allOf: [{$ref: "#/components/schemas/DestinationSettings"}]
              type: object
              required: [kind]
              properties: {kind: {$ref: "#/components/schemas/ChatKind"}}
      responses: {"201": {$ref: "#/components/responses/Destination"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/destinations/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    patch:
      operationId: editDestination
      tags: [Account]
      summary: Change what is given. A URL on another server does not inherit the stored token
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/DestinationSettings"}}}}
      responses: {"200": {$ref: "#/components/responses/Destination"}, default: {$ref: "#/components/responses/Error"}}
    delete:
      operationId: removeDestination
      tags: [Account]
      summary: Remove a destination. What waits for it is skipped
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/destinations/{id}/test:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: testDestination
      tags: [Account]
      summary: Send a test message now. If the service does not take it, the answer is 422 and says why
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/notifications:
    get:
      operationId: getInbox
      tags: [Inbox]
      summary: One line per thread
      parameters:
        - {$ref: "#/components/parameters/cursor"}
        - {$ref: "#/components/parameters/limit"}
        - {name: box, in: query, schema: {$ref: "#/components/schemas/Box"}}
        - {name: reason, in: query, schema: {$ref: "#/components/schemas/Reason"}}
        - {name: repo, in: query, schema: {type: string}}
        - {name: q, in: query, schema: {type: string}}
        - {$ref: "#/components/parameters/filter"}
        - {name: unread, in: query, schema: {type: boolean}}
        - {name: muted, in: query, schema: {type: boolean}}
        - {name: finished, in: query, schema: {type: boolean}}
      responses: {"200": {$ref: "#/components/responses/Inbox"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/views:
    get:
      operationId: listViews
      tags: [Inbox]
      summary: "The caller's saved views, oldest first"
      responses: {"200": {$ref: "#/components/responses/ViewList"}, default: {$ref: "#/components/responses/Error"}}
    post:
      operationId: createView
      tags: [Inbox]
      summary: Save a search of the inbox. One person may have 20
      requestBody: {$ref: "#/components/requestBodies/View"}
      responses: {"201": {$ref: "#/components/responses/View"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/views/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    patch:
      operationId: editView
      tags: [Inbox]
      summary: Rename a view or change its filter
      requestBody: {$ref: "#/components/requestBodies/View"}
      responses: {"200": {$ref: "#/components/responses/View"}, default: {$ref: "#/components/responses/Error"}}
    delete:
      operationId: deleteView
      tags: [Inbox]
      summary: Delete a view
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/notifications/read:
    post:
      operationId: markRead
      tags: [Inbox]
      summary: Mark lines read
      requestBody: {$ref: "#/components/requestBodies/Triage"}
      responses: {"200": {$ref: "#/components/responses/Triage"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/notifications/unread:
    post:
      operationId: markUnread
      tags: [Inbox]
      summary: Mark lines unread
      requestBody: {$ref: "#/components/requestBodies/Triage"}
      responses: {"200": {$ref: "#/components/responses/Triage"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/notifications/done:
    post:
      operationId: markDone
      tags: [Inbox]
      summary: Move lines to Done
      requestBody: {$ref: "#/components/requestBodies/Triage"}
      responses: {"200": {$ref: "#/components/responses/Triage"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/notifications/restore:
    post:
      operationId: restore
      tags: [Inbox]
      summary: Move lines back to the inbox
      requestBody: {$ref: "#/components/requestBodies/Triage"}
      responses: {"200": {$ref: "#/components/responses/Triage"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/notifications/snooze:
    post:
      operationId: snooze
      tags: [Inbox]
      summary: Hide lines until a time
      requestBody: {$ref: "#/components/requestBodies/Triage"}
      responses: {"200": {$ref: "#/components/responses/Triage"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/notifications/save:
    post:
      operationId: save
      tags: [Inbox]
      summary: Save lines
      requestBody: {$ref: "#/components/requestBodies/Triage"}
      responses: {"200": {$ref: "#/components/responses/Triage"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/notifications/unsave:
    post:
      operationId: unsave
      tags: [Inbox]
      summary: Stop saving lines
      requestBody: {$ref: "#/components/requestBodies/Triage"}
      responses: {"200": {$ref: "#/components/responses/Triage"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/notifications/undo:
    post:
      operationId: undo
      tags: [Inbox]
      summary: Undo the latest of these
      description: The answer's undo_id names the action before it, which can be undone next.
      requestBody: {content: {application/json: {schema: {type: object, required: [undo_id], properties: {undo_id: {type: integer}}}}}}
      responses: {"200": {$ref: "#/components/responses/Triage"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/notifications/notices:
    get:
      operationId: listNotices
      tags: [Inbox]
      summary: Belfry's own notices
      responses: {"200": {$ref: "#/components/responses/NoticeList"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/notifications/notices/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    delete:
      operationId: dismissNotice
      tags: [Inbox]
      summary: Dismiss a notice
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/notifications/deliveries:
    get:
      operationId: listDeliveries
      tags: [Inbox]
      summary: The log of mail, push and chat
      parameters: [{$ref: "#/components/parameters/cursor"}, {$ref: "#/components/parameters/limit"}, {name: thread_id, in: query, schema: {type: integer}}]
      responses: {"200": {$ref: "#/components/responses/DeliveryList"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/notifications/history:
    get:
      operationId: listHistory
      tags: [Inbox]
      summary: Each notification with its outcome on each channel
      parameters: [{$ref: "#/components/parameters/cursor"}, {$ref: "#/components/parameters/limit"}]
      responses: {"200": {$ref: "#/components/responses/HistoryEntryList"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/notifications/explanation:
    get:
      operationId: explain
      tags: [Inbox]
      summary: Why the caller did or did not hear of the thread at an address
      parameters: [{name: thread, in: query, required: true, schema: {type: string}}]
      responses: {"200": {$ref: "#/components/responses/Explanation"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/notifications/threads/{id}/subscription:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: getSubscription
      tags: [Inbox]
      summary: The subscription to a thread
      responses: {"200": {$ref: "#/components/responses/Subscription"}, default: {$ref: "#/components/responses/Error"}}
    put:
      operationId: subscribe
      tags: [Inbox]
      summary: Subscribe
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
    delete:
      operationId: unsubscribe
      tags: [Inbox]
      summary: Unsubscribe
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/notifications/preferences:
    get:
      operationId: listPreferences
      tags: [Settings]
      summary: The grid of events by channel
      responses: {"200": {$ref: "#/components/responses/PreferenceList"}, default: {$ref: "#/components/responses/Error"}}
    put:
      operationId: setPreference
      tags: [Settings]
      summary: Set one cell
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [event, channel, mode]
              properties:
                event: {$ref: "#/components/schemas/Topic"}
                channel: {$ref: "#/components/schemas/Channel"}
                mode: {$ref: "#/components/schemas/Mode"}
      responses: {"200": {$ref: "#/components/responses/PreferenceList"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/notifications/schedule:
    get:
      operationId: getSchedule
      tags: [Settings]
      summary: The hours for mail, push and chat
      responses: {"200": {$ref: "#/components/responses/Schedule"}, default: {$ref: "#/components/responses/Error"}}
    put:
      operationId: setSchedule
      tags: [Settings]
      summary: Set the hours
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [days, starts_at, ends_at]
              properties:
                days: {type: array, items: {type: string}, description: mon to sun.}
                starts_at: {type: string}
                ends_at: {type: string}
                timezone: {type: string}
                break_through: {type: array, items: {$ref: "#/components/schemas/Topic"}}
      responses: {"200": {$ref: "#/components/responses/Schedule"}, default: {$ref: "#/components/responses/Error"}}
    delete:
      operationId: removeSchedule
      tags: [Settings]
      summary: Be open at any time
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/notifications/dnd:
    get:
      operationId: getDND
      tags: [Settings]
      summary: Do not disturb
      responses: {"200": {$ref: "#/components/responses/Pause"}, default: {$ref: "#/components/responses/Error"}}
    put:
      operationId: startDND
      tags: [Settings]
      summary: Start it
      requestBody: {$ref: "#/components/requestBodies/Until"}
      responses: {"200": {$ref: "#/components/responses/Pause"}, default: {$ref: "#/components/responses/Error"}}
    delete:
      operationId: endDND
      tags: [Settings]
      summary: End it
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/notifications/away:
    get:
      operationId: getAway
      tags: [Settings]
      summary: "An absence, which others can see"
      responses: {"200": {$ref: "#/components/responses/Pause"}, default: {$ref: "#/components/responses/Error"}}
    put:
      operationId: startAway
      tags: [Settings]
      summary: Start it
      requestBody: {$ref: "#/components/requestBodies/Until"}
      responses: {"200": {$ref: "#/components/responses/Pause"}, default: {$ref: "#/components/responses/Error"}}
    delete:
      operationId: endAway
      tags: [Settings]
      summary: End it
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/notifications/mail:
    get:
      operationId: getMail
      tags: [Settings]
      summary: Whether mail quotes excerpts
      responses: {"200": {$ref: "#/components/responses/Mail"}, default: {$ref: "#/components/responses/Error"}}
    put:
      operationId: setMail
      tags: [Settings]
      summary: Have mail quote excerpts, or not
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Mail"}}}}
      responses: {"200": {$ref: "#/components/responses/Mail"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/notifications/digest:
    get:
      operationId: getDigest
      tags: [Settings]
      summary: The time of the daily digest
      responses: {"200": {$ref: "#/components/responses/Digest"}, default: {$ref: "#/components/responses/Error"}}
    put:
      operationId: setDigest
      tags: [Settings]
      summary: Have one digest a day
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Digest"}}}}
      responses: {"200": {$ref: "#/components/responses/Digest"}, default: {$ref: "#/components/responses/Error"}}
    delete:
      operationId: removeDigest
      tags: [Settings]
      summary: Have a digest per thread
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/notifications/reminders:
    get:
      operationId: getReminders
      tags: [Settings]
      summary: The age at which a request is recalled
      responses: {"200": {$ref: "#/components/responses/Reminders"}, default: {$ref: "#/components/responses/Error"}}
    put:
      operationId: setReminders
      tags: [Settings]
      summary: Turn reminders on
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Reminders"}}}}
      responses: {"200": {$ref: "#/components/responses/Reminders"}, default: {$ref: "#/components/responses/Error"}}
    delete:
      operationId: removeReminders
      tags: [Settings]
      summary: Turn reminders off
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/notifications/mutes:
    get:
      operationId: listMutes
      tags: [Settings]
      summary: The mutes in force
      parameters: [{$ref: "#/components/parameters/cursor"}, {$ref: "#/components/parameters/limit"}]
      responses: {"200": {$ref: "#/components/responses/MuteList"}, default: {$ref: "#/components/responses/Error"}}
    post:
      operationId: mute
      tags: [Settings]
      summary: Mute
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [subject_type]
              properties:
                subject_type: {$ref: "#/components/schemas/MuteSubject"}
                subject_id: {type: integer}
                login: {type: string, description: Names an actor.}
                until: {$ref: "#/components/schemas/Until"}
      responses: {"201": {$ref: "#/components/responses/Mute"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/notifications/mutes/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    delete:
      operationId: unmute
      tags: [Settings]
      summary: Unmute
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/rules:
    get:
      operationId: listRules
      tags: [Settings]
      summary: "The caller's rules, in order of position"
      responses: {"200": {$ref: "#/components/responses/RuleList"}, default: {$ref: "#/components/responses/Error"}}
    post:
      operationId: createRule
      tags: [Settings]
      summary: Add a rule. One person may have 50
      requestBody: {$ref: "#/components/requestBodies/Rule"}
      responses: {"201": {$ref: "#/components/responses/Rule"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/rules/preview:
    get:
      operationId: previewRule
      tags: [Settings]
      summary: "What a rule would have done in the last 30 days, going by the threads as they are now"
      parameters:
        - {name: filter, in: query, schema: {type: string}, description: Required without rule_id.}
        - {name: action, in: query, schema: {$ref: "#/components/schemas/RuleAction"}, description: "Without it or rule_id, all that the filter matches is listed."}
        - {name: even_addressed, in: query, schema: {type: boolean}}
        - {name: position, in: query, schema: {type: integer, minimum: 1}}
        - {name: rule_id, in: query, schema: {type: integer}, description: "The rule that is being changed. It gives what is left out."}
        - {$ref: "#/components/parameters/cursor"}
        - {$ref: "#/components/parameters/limit"}
      responses: {"200": {$ref: "#/components/responses/RulePreview"}, default: {$ref: "#/components/responses/Error"}}
  /api/user/rules/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    patch:
      operationId: editRule
      tags: [Settings]
      summary: Change or move a rule. What is left out stays as it is
      requestBody: {$ref: "#/components/requestBodies/Rule"}
      responses: {"200": {$ref: "#/components/responses/Rule"}, default: {$ref: "#/components/responses/Error"}}
    delete:
      operationId: deleteRule
      tags: [Settings]
      summary: Delete a rule
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/orgs:
    post:
      operationId: createOrg
      tags: [Repositories]
      summary: "Create an organization, which the caller administers"
      requestBody: {content: {application/json: {schema: {type: object, required: [login], properties: {login: {type: string}}}}}}
      responses: {"201": {$ref: "#/components/responses/Org"}, default: {$ref: "#/components/responses/Error"}}
  /api/orgs/{org}/repos:
    parameters: [{$ref: "#/components/parameters/org"}]
    post:
      operationId: createRepo
      tags: [Repositories]
      summary: Create a local repository
      requestBody:
        content: {application/json: {schema: {type: object, required: [name], properties: {name: {type: string}, private: {type: boolean}}}}}
      responses: {"201": {$ref: "#/components/responses/Repo"}, default: {$ref: "#/components/responses/Error"}}
  /api/orgs/{org}/teams/{team}/members/{login}:
    parameters: [{$ref: "#/components/parameters/org"}, {$ref: "#/components/parameters/team"}, {$ref: "#/components/parameters/login"}]
    put:
      operationId: addTeamMember
      tags: [Repositories]
      summary: "Add a member; the first creates the team"
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
    delete:
      operationId: removeTeamMember
      tags: [Repositories]
      summary: Remove a member
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/orgs/{org}/subscription:
    parameters: [{$ref: "#/components/parameters/org"}]
    put:
      operationId: watchOrg
      tags: [Repositories]
      summary: Watch an organization
      requestBody: {$ref: "#/components/requestBodies/Watch"}
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
    delete:
      operationId: unwatchOrg
      tags: [Repositories]
      summary: Stop watching
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/repos:
    get:
      operationId: listRepos
      tags: [Repositories]
      summary: The repositories that the caller may read
      parameters: [{$ref: "#/components/parameters/cursor"}, {$ref: "#/components/parameters/limit"}]
      responses: {"200": {$ref: "#/components/responses/RepoList"}, default: {$ref: "#/components/responses/Error"}}
  /api/repos/{owner}/{repo}:
    parameters: [{$ref: "#/components/parameters/owner"}, {$ref: "#/components/parameters/repo"}]
    get:
      operationId: getRepo
      tags: [Repositories]
      summary: A repository
      responses: {"200": {$ref: "#/components/responses/Repo"}, default: {$ref: "#/components/responses/Error"}}
    patch:
      operationId: editRepo
      tags: [Repositories]
      summary: Change a local repository
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                default_branch: {type: string, maxLength: 255}
      responses: {"200": {$ref: "#/components/responses/Repo"}, default: {$ref: "#/components/responses/Error"}}
    delete:
      operationId: deleteRepo
      tags: [Repositories]
      summary: Delete it with its threads
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/repos/{owner}/{repo}/collaborators/{login}:
    parameters: [{$ref: "#/components/parameters/owner"}, {$ref: "#/components/parameters/repo"}, {$ref: "#/components/parameters/login"}]
    put:
      operationId: setCollaborator
      tags: [Repositories]
      summary: Grant a permission
      requestBody:
        content: {application/json: {schema: {type: object, properties: {permission: {enum: [read, write, admin], description: write if absent.}}}}}
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
    delete:
      operationId: removeCollaborator
      tags: [Repositories]
      summary: Take it away
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/repos/{owner}/{repo}/subscription:
    parameters: [{$ref: "#/components/parameters/owner"}, {$ref: "#/components/parameters/repo"}]
    put:
      operationId: watchRepo
      tags: [Repositories]
      summary: Watch a repository
      requestBody: {$ref: "#/components/requestBodies/Watch"}
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
    delete:
      operationId: unwatchRepo
      tags: [Repositories]
      summary: Stop watching
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/repos/{owner}/{repo}/subscription/override:
    parameters: [{$ref: "#/components/parameters/owner"}, {$ref: "#/components/parameters/repo"}]
    delete:
      operationId: resetRepoWatch
      tags: [Repositories]
      summary: "Follow the organization's watch again, or else the forge's"
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/repos/{owner}/{repo}/issues:
    parameters: [{$ref: "#/components/parameters/owner"}, {$ref: "#/components/parameters/repo"}]
    post:
      operationId: openIssue
      tags: [Threads]
      summary: Open an issue
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [title]
              properties:
                title: {type: string, maxLength: 1024}
                body: {type: string, maxLength: 262144}
                assignees: {type: array, items: {type: string}}
                labels: {$ref: "#/components/schemas/Labels"}
      responses: {"201": {$ref: "#/components/responses/Thread"}, default: {$ref: "#/components/responses/Error"}}
  /api/repos/{owner}/{repo}/issues/{n}:
    parameters: [{$ref: "#/components/parameters/owner"}, {$ref: "#/components/parameters/repo"}, {$ref: "#/components/parameters/n"}]
    get:
      operationId: getIssue
      tags: [Threads]
      summary: "An issue, or the pull request with that number"
      responses: {"200": {$ref: "#/components/responses/Thread"}, default: {$ref: "#/components/responses/Error"}}
    patch:
      operationId: editIssue
      tags: [Threads]
      summary: "Edit, close or reopen"
      requestBody: {$ref: "#/components/requestBodies/Edit"}
      responses: {"200": {$ref: "#/components/responses/Thread"}, default: {$ref: "#/components/responses/Error"}}
  /api/repos/{owner}/{repo}/issues/{n}/comments:
    parameters: [{$ref: "#/components/parameters/owner"}, {$ref: "#/components/parameters/repo"}, {$ref: "#/components/parameters/n"}]
    post:
      operationId: comment
      tags: [Threads]
      summary: Comment on an issue or a pull request
      description: >-
        On a connected repository it is posted to the forge with the caller's own token: 422 without one, under Sudo, or if the
        forge refuses, and 502 if the forge fails. Sending it again after a failure never posts it twice.
        There the old address of a moved issue gives 404, and on GitLab this route never reaches a merge request.
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody: {content: {application/json: {schema: {type: object, required: [body], properties: {body: {type: string, maxLength: 262144}}}}}}
      responses: {"201": {$ref: "#/components/responses/Note"}, default: {$ref: "#/components/responses/Error"}}
  /api/repos/{owner}/{repo}/issues/{n}/assignees:
    parameters: [{$ref: "#/components/parameters/owner"}, {$ref: "#/components/parameters/repo"}, {$ref: "#/components/parameters/n"}]
    post:
      operationId: assign
      tags: [Threads]
      summary: Assign
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody: {$ref: "#/components/requestBodies/Assignees"}
      responses: {"201": {$ref: "#/components/responses/Thread"}, default: {$ref: "#/components/responses/Error"}}
    delete:
      operationId: unassign
      tags: [Threads]
      summary: Unassign
      requestBody: {$ref: "#/components/requestBodies/Assignees"}
      responses: {"200": {$ref: "#/components/responses/Thread"}, default: {$ref: "#/components/responses/Error"}}
  /api/repos/{owner}/{repo}/pulls:
    parameters: [{$ref: "#/components/parameters/owner"}, {$ref: "#/components/parameters/repo"}]
    post:
      operationId: openPull
      tags: [Threads]
      summary: Open a pull request
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              allOf: [{$ref: "#/components/schemas/NewFacts"}]
              type: object
              required: [title]
              properties:
                title: {type: string, maxLength: 1024}
                body: {type: string, maxLength: 262144}
                assignees: {type: array, items: {type: string}}
                head_sha: {type: string}
                draft: {type: boolean}
      responses: {"201": {$ref: "#/components/responses/Thread"}, default: {$ref: "#/components/responses/Error"}}
  /api/repos/{owner}/{repo}/pulls/{n}:
    parameters: [{$ref: "#/components/parameters/owner"}, {$ref: "#/components/parameters/repo"}, {$ref: "#/components/parameters/n"}]
    get:
      operationId: getPull
      tags: [Threads]
      summary: A pull request
      responses: {"200": {$ref: "#/components/responses/Thread"}, default: {$ref: "#/components/responses/Error"}}
    patch:
      operationId: editPull
      tags: [Threads]
      summary: "Edit, close, reopen, mark ready or move the head"
      requestBody: {$ref: "#/components/requestBodies/Edit"}
      responses: {"200": {$ref: "#/components/responses/Thread"}, default: {$ref: "#/components/responses/Error"}}
  /api/repos/{owner}/{repo}/pulls/{n}/merge:
    parameters: [{$ref: "#/components/parameters/owner"}, {$ref: "#/components/parameters/repo"}, {$ref: "#/components/parameters/n"}]
    put:
      operationId: merge
      tags: [Threads]
      summary: Mark it merged
      requestBody:
        content:
          application/json:
            schema: {type: object, properties: {merge_commit_sha: {type: string, description: The base branch moves to it. Without it no branch moves.}}}
      responses: {"200": {$ref: "#/components/responses/Thread"}, default: {$ref: "#/components/responses/Error"}}
  /api/repos/{owner}/{repo}/pulls/{n}/requested_reviewers:
    parameters: [{$ref: "#/components/parameters/owner"}, {$ref: "#/components/parameters/repo"}, {$ref: "#/components/parameters/n"}]
    post:
      operationId: requestReview
      tags: [Threads]
      summary: Ask for a review
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody: {$ref: "#/components/requestBodies/Reviewers"}
      responses: {"201": {$ref: "#/components/responses/Thread"}, default: {$ref: "#/components/responses/Error"}}
    delete:
      operationId: withdrawRequest
      tags: [Threads]
      summary: Withdraw a request
      requestBody: {$ref: "#/components/requestBodies/Reviewers"}
      responses: {"200": {$ref: "#/components/responses/Thread"}, default: {$ref: "#/components/responses/Error"}}
  /api/repos/{owner}/{repo}/pulls/{n}/comments:
    parameters: [{$ref: "#/components/parameters/owner"}, {$ref: "#/components/parameters/repo"}, {$ref: "#/components/parameters/n"}]
    post:
      operationId: commentOnPull
      tags: [Threads]
      summary: Comment on a pull request
      description: As on an issue. On GitLab an issue and a merge request can have the same number, and then only this route reaches the merge request.
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody: {content: {application/json: {schema: {type: object, additionalProperties: false, required: [body], properties: {body: {type: string, maxLength: 262144}}}}}}
      responses: {"201": {$ref: "#/components/responses/Note"}, default: {$ref: "#/components/responses/Error"}}
  /api/repos/{owner}/{repo}/pulls/{n}/reviews:
    parameters: [{$ref: "#/components/parameters/owner"}, {$ref: "#/components/parameters/repo"}, {$ref: "#/components/parameters/n"}]
    post:
      operationId: review
      tags: [Threads]
      summary: Review
      description: On a connected repository it is posted as a comment is, the pull request must be open, and only APPROVE may lack a body.
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [event]
              properties:
                event: {enum: [APPROVE, REQUEST_CHANGES, COMMENT]}
                body: {type: string, maxLength: 262144}
                head_sha: {type: string, description: "The head that was reviewed, or at least its first 7 digits. If it has moved, the answer is 422. The default is the head that Belfry has stored."}
      responses: {"201": {$ref: "#/components/responses/Note"}, default: {$ref: "#/components/responses/Error"}}
  /api/repos/{owner}/{repo}/releases:
    parameters: [{$ref: "#/components/parameters/owner"}, {$ref: "#/components/parameters/repo"}]
    post:
      operationId: createRelease
      tags: [Threads]
      summary: Create a release
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody: {$ref: "#/components/requestBodies/Release"}
      responses: {"201": {$ref: "#/components/responses/Release"}, default: {$ref: "#/components/responses/Error"}}
  /api/repos/{owner}/{repo}/releases/{id}:
    parameters: [{$ref: "#/components/parameters/owner"}, {$ref: "#/components/parameters/repo"}, {$ref: "#/components/parameters/id"}]
    patch:
      operationId: editRelease
      tags: [Threads]
      summary: Edit or publish it
      requestBody: {$ref: "#/components/requestBodies/Release"}
      responses: {"200": {$ref: "#/components/responses/Release"}, default: {$ref: "#/components/responses/Error"}}
  /api/repos/{owner}/{repo}/statuses/{sha}:
    parameters: [{$ref: "#/components/parameters/owner"}, {$ref: "#/components/parameters/repo"}, {$ref: "#/components/parameters/sha"}]
    post:
      operationId: setStatus
      tags: [Threads]
      summary: Report a check on a commit
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [state]
              properties:
                state: {$ref: "#/components/schemas/CheckState"}
                context: {type: string}
                workflow: {type: string, description: Checks of one name in different workflows are different checks.}
                target_url: {type: string, description: "The address of its log. It is kept if it is http or https, and has at most 2,048 characters."}
      responses: {"201": {$ref: "#/components/responses/Status"}, default: {$ref: "#/components/responses/Error"}}
  /api/repos/{owner}/{repo}/issues/comments/{id}:
    parameters: [{$ref: "#/components/parameters/owner"}, {$ref: "#/components/parameters/repo"}, {$ref: "#/components/parameters/id"}]
    delete:
      operationId: deleteIssueComment
      tags: [Threads]
      summary: "Delete a comment, as its author or a writer"
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/repos/{owner}/{repo}/comments/{id}:
    parameters: [{$ref: "#/components/parameters/owner"}, {$ref: "#/components/parameters/repo"}, {$ref: "#/components/parameters/id"}]
    delete:
      operationId: deleteComment
      tags: [Threads]
      summary: "The same, at the address that GitHub has for a comment on a commit"
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/repos/{owner}/{repo}/issues/{n}/transfer:
    parameters: [{$ref: "#/components/parameters/owner"}, {$ref: "#/components/parameters/repo"}, {$ref: "#/components/parameters/n"}]
    post:
      operationId: moveIssue
      tags: [Threads]
      summary: Move an issue to another local repository
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [repository]
              additionalProperties: false
              properties:
                repository: {type: string, description: As in acme/api. The caller must be a writer of both.}
      responses: {"200": {$ref: "#/components/responses/Thread"}, default: {$ref: "#/components/responses/Error"}}
  /api/repos/{owner}/{repo}/pulls/{n}/reviews/{id}/dismissals:
    parameters: [{$ref: "#/components/parameters/owner"}, {$ref: "#/components/parameters/repo"}, {$ref: "#/components/parameters/n"}, {$ref: "#/components/parameters/id"}]
    put:
      operationId: dismissReview
      tags: [Threads]
      summary: "Dismiss a review, as its author or a writer"
      responses: {"200": {$ref: "#/components/responses/Thread"}, default: {$ref: "#/components/responses/Error"}}
  /api/repos/{owner}/{repo}/pulls/{n}/merge-queue:
    parameters: [{$ref: "#/components/parameters/owner"}, {$ref: "#/components/parameters/repo"}, {$ref: "#/components/parameters/n"}]
    put:
      operationId: enqueue
      tags: [Threads]
      summary: Say that it has entered a merge queue
      responses: {"200": {$ref: "#/components/responses/Thread"}, default: {$ref: "#/components/responses/Error"}}
    delete:
      operationId: dequeue
      tags: [Threads]
      summary: Say that the queue has dropped it
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                reason: {type: string, maxLength: 1024, description: It follows the word "because".}
      responses: {"200": {$ref: "#/components/responses/Thread"}, default: {$ref: "#/components/responses/Error"}}
  /api/repos/{owner}/{repo}/discussions:
    parameters: [{$ref: "#/components/parameters/owner"}, {$ref: "#/components/parameters/repo"}]
    post:
      operationId: openDiscussion
      tags: [Threads]
      summary: Start a discussion
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [title]
              additionalProperties: false
              properties:
                title: {type: string, maxLength: 1024}
                body: {type: string, maxLength: 262144}
                labels: {$ref: "#/components/schemas/Labels"}
      responses: {"201": {$ref: "#/components/responses/Thread"}, default: {$ref: "#/components/responses/Error"}}
  /api/repos/{owner}/{repo}/discussions/{n}:
    parameters: [{$ref: "#/components/parameters/owner"}, {$ref: "#/components/parameters/repo"}, {$ref: "#/components/parameters/n"}]
    get:
      operationId: getDiscussion
      tags: [Threads]
      summary: A discussion
      responses: {"200": {$ref: "#/components/responses/Thread"}, default: {$ref: "#/components/responses/Error"}}
    patch:
      operationId: editDiscussion
      tags: [Threads]
      summary: "Edit, close or reopen"
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                title: {type: string, maxLength: 1024}
                body: {type: string, maxLength: 262144}
                state: {enum: [open, closed]}
                labels: {$ref: "#/components/schemas/Labels"}
      responses: {"200": {$ref: "#/components/responses/Thread"}, default: {$ref: "#/components/responses/Error"}}
  /api/repos/{owner}/{repo}/discussions/{n}/comments:
    parameters: [{$ref: "#/components/parameters/owner"}, {$ref: "#/components/parameters/repo"}, {$ref: "#/components/parameters/n"}]
    post:
      operationId: commentOnDiscussion
      tags: [Threads]
      summary: Comment on a discussion
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [body]
              additionalProperties: false
              properties:
                body: {type: string, maxLength: 262144}
      responses: {"201": {$ref: "#/components/responses/Note"}, default: {$ref: "#/components/responses/Error"}}
  /api/repos/{owner}/{repo}/commits/{sha}/comments:
    parameters: [{$ref: "#/components/parameters/owner"}, {$ref: "#/components/parameters/repo"}, {$ref: "#/components/parameters/sha"}]
    post:
      operationId: commentOnCommit
      tags: [Threads]
      summary: Comment on a commit
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [body]
              additionalProperties: false
              properties:
                body: {type: string, maxLength: 262144}
      responses: {"201": {$ref: "#/components/responses/Note"}, default: {$ref: "#/components/responses/Error"}}
  /api/repos/{owner}/{repo}/alerts:
    parameters: [{$ref: "#/components/parameters/owner"}, {$ref: "#/components/parameters/repo"}]
    post:
      operationId: raiseAlert
      tags: [Threads]
      summary: "Raise a security alert, as an administrator of the repository"
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [title]
              additionalProperties: false
              properties:
                title: {type: string, maxLength: 1024}
      responses: {"201": {$ref: "#/components/responses/Thread"}, default: {$ref: "#/components/responses/Error"}}
  /api/repos/{owner}/{repo}/alerts/{n}:
    parameters: [{$ref: "#/components/parameters/owner"}, {$ref: "#/components/parameters/repo"}, {$ref: "#/components/parameters/n"}]
    get:
      operationId: getAlert
      tags: [Threads]
      summary: A security alert
      responses: {"200": {$ref: "#/components/responses/Thread"}, default: {$ref: "#/components/responses/Error"}}
    patch:
      operationId: setAlertState
      tags: [Threads]
      summary: Close or reopen it
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [state]
              additionalProperties: false
              properties:
                state: {enum: [open, closed]}
      responses: {"200": {$ref: "#/components/responses/Thread"}, default: {$ref: "#/components/responses/Error"}}
  /api/repos/{owner}/{repo}/deployments:
    parameters: [{$ref: "#/components/parameters/owner"}, {$ref: "#/components/parameters/repo"}]
    post:
      operationId: requestDeployment
      tags: [Threads]
      summary: Ask people or teams to approve a deployment
      parameters: [{$ref: "#/components/parameters/key"}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [environment]
              additionalProperties: false
              properties:
                environment: {type: string, maxLength: 1024}
                description: {type: string, maxLength: 1024}
                reviewers: {type: array, items: {type: string}}
                team_reviewers: {type: array, items: {type: string}}
      responses: {"201": {$ref: "#/components/responses/Thread"}, default: {$ref: "#/components/responses/Error"}}
  /api/repos/{owner}/{repo}/deployments/{n}:
    parameters: [{$ref: "#/components/parameters/owner"}, {$ref: "#/components/parameters/repo"}, {$ref: "#/components/parameters/n"}]
    get:
      operationId: getDeployment
      tags: [Threads]
      summary: A deployment
      responses: {"200": {$ref: "#/components/responses/Thread"}, default: {$ref: "#/components/responses/Error"}}
    patch:
      operationId: endDeployment
      tags: [Threads]
      summary: Say that it no longer waits
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [state]
              additionalProperties: false
              properties:
                state: {const: closed}
      responses: {"200": {$ref: "#/components/responses/Thread"}, default: {$ref: "#/components/responses/Error"}}
  /api/repos/{owner}/{repo}/branches/{branch}:
    parameters: [{$ref: "#/components/parameters/owner"}, {$ref: "#/components/parameters/repo"}, {$ref: "#/components/parameters/branch"}]
    put:
      operationId: pushBranch
      tags: [Branches]
      summary: Say that the caller has pushed a commit
      description: Only the default branch is followed.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [sha]
              additionalProperties: false
              properties:
                sha: {type: string}
                title: {type: string, maxLength: 1024, description: The commit's.}
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/repos/{owner}/{repo}/builds/{n}:
    parameters: [{$ref: "#/components/parameters/owner"}, {$ref: "#/components/parameters/repo"}, {$ref: "#/components/parameters/n"}]
    get:
      operationId: getBuild
      tags: [Branches]
      summary: The thread about a failing default branch
      responses: {"200": {$ref: "#/components/responses/Thread"}, default: {$ref: "#/components/responses/Error"}}
  /api/repos/{owner}/{repo}/builds/{n}/taker:
    parameters: [{$ref: "#/components/parameters/owner"}, {$ref: "#/components/parameters/repo"}, {$ref: "#/components/parameters/n"}]
    put:
      operationId: takeBranch
      tags: [Branches]
      summary: Say that the caller is on it
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                from: {type: string, description: "The login of whoever has it now, to take it from them."}
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
    delete:
      operationId: releaseBranch
      tags: [Branches]
      summary: Give it up
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/repos/{owner}/{repo}/escalation:
    parameters: [{$ref: "#/components/parameters/owner"}, {$ref: "#/components/parameters/repo"}]
    get:
      operationId: getEscalation
      tags: [Branches]
      summary: The team that is told of a failing branch that nobody has taken
      responses: {"200": {$ref: "#/components/responses/Escalation"}, default: {$ref: "#/components/responses/Error"}}
    put:
      operationId: setEscalation
      tags: [Branches]
      summary: Name the team and the time
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [team, after]
              additionalProperties: false
              properties:
                team: {type: string}
                after: {type: string, description: "From 1m to 7d, such as 30m."}
      responses: {"200": {$ref: "#/components/responses/Escalation"}, default: {$ref: "#/components/responses/Error"}}
    delete:
      operationId: removeEscalation
      tags: [Branches]
      summary: Have no team told
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/repos/{owner}/{repo}/hooks:
    parameters: [{$ref: "#/components/parameters/owner"}, {$ref: "#/components/parameters/repo"}]
    get:
      operationId: listRepoWebhooks
      tags: [Webhooks]
      summary: A repository's webhooks
      parameters: [{$ref: "#/components/parameters/cursor"}, {$ref: "#/components/parameters/limit"}]
      responses: {"200": {$ref: "#/components/responses/WebhookList"}, default: {$ref: "#/components/responses/Error"}}
    post:
      operationId: createRepoWebhook
      tags: [Webhooks]
      summary: "Create one, and ping it"
      requestBody: {$ref: "#/components/requestBodies/Webhook"}
      responses: {"201": {$ref: "#/components/responses/WebhookWithSecret"}, default: {$ref: "#/components/responses/Error"}}
  /api/orgs/{org}/hooks:
    parameters: [{$ref: "#/components/parameters/org"}]
    get:
      operationId: listOrgWebhooks
      tags: [Webhooks]
      summary: An organization's webhooks
      parameters: [{$ref: "#/components/parameters/cursor"}, {$ref: "#/components/parameters/limit"}]
      responses: {"200": {$ref: "#/components/responses/WebhookList"}, default: {$ref: "#/components/responses/Error"}}
    post:
      operationId: createOrgWebhook
      tags: [Webhooks]
      summary: "Create one, and ping it"
      requestBody: {$ref: "#/components/requestBodies/Webhook"}
      responses: {"201": {$ref: "#/components/responses/WebhookWithSecret"}, default: {$ref: "#/components/responses/Error"}}
  /api/admin/connections/{name}/hooks:
    parameters: [{$ref: "#/components/parameters/name"}]
    get:
      operationId: listConnectionWebhooks
      tags: [Webhooks]
      summary: The relays of a whole connection
      parameters: [{$ref: "#/components/parameters/cursor"}, {$ref: "#/components/parameters/limit"}]
      responses: {"200": {$ref: "#/components/responses/WebhookList"}, default: {$ref: "#/components/responses/Error"}}
    post:
      operationId: createConnectionWebhook
      tags: [Webhooks]
      summary: "Create a relay for all that the forge sends, and ping it"
      requestBody: {$ref: "#/components/requestBodies/Webhook"}
      responses: {"201": {$ref: "#/components/responses/WebhookWithSecret"}, default: {$ref: "#/components/responses/Error"}}
  /api/listeners:
    post:
      operationId: startListener
      tags: [Webhooks]
      summary: "Resume your listener with this owner, machine, URL and format (200), or make one (201). It is a webhook whose deliveries you fetch"
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [owner, machine, url]
              additionalProperties: false
              properties:
                owner: {type: string, description: "Such as acme or acme/api. The connection may be left out where that leaves no doubt."}
                machine: {type: string, maxLength: 255}
                url: {type: string, description: "Where you will forward to. Belfry never connects to it."}
                forge: {type: boolean, description: "The format forge in place of json."}
                events: {type: [array, "null"], items: {type: string}, description: "All, if there are none."}
                filter: {type: string, maxLength: 500}
                secret: {type: string, description: "Made if absent. A listener that is resumed without one keeps only a secret that was made for it."}
                headers: {type: [object, "null"], additionalProperties: {type: string}}
                ordered: {type: boolean}
                fresh: {type: boolean, description: "Delete the listener that would be resumed."}
      responses: {"200": {$ref: "#/components/responses/StartedListener"}, "201": {$ref: "#/components/responses/StartedListener"}, default: {$ref: "#/components/responses/Error"}}
  /api/listeners/{id}/next:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: pollListener
      tags: [Webhooks]
      summary: "Wait for the next delivery that is due. It is given again until its answer is reported. 409 once another run has taken over"
      parameters:
        - {name: run, in: query, required: true, schema: {type: string}}
        - {name: wait, in: query, schema: {type: integer, minimum: 0, default: 25}, description: "Seconds. More than 25 counts as 25."}
      responses: {"200": {$ref: "#/components/responses/ListenerPoll"}, default: {$ref: "#/components/responses/Error"}}
  /api/listeners/{id}/answers:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: reportListenerAnswer
      tags: [Webhooks]
      summary: "Log the receiver's answer. A repeat changes nothing"
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [delivery, attempt, signed_at]
              additionalProperties: false
              properties:
                delivery: {type: string}
                attempt: {type: integer}
                signed_at: {$ref: "#/components/schemas/Time"}
                duration_ms: {type: integer, minimum: 0}
                status: {type: integer, description: "Zero if no answer came."}
                reply: {type: string}
                location: {type: string, description: "The answer's Location header."}
                retry_after: {type: string, description: "Its Retry-After header."}
                fault: {enum: ["", timed_out, unreachable, certificate], description: "Required without a status."}
                detail: {type: string, description: "The fault in words."}
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/listeners/{id}/stop:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: stopListener
      tags: [Webhooks]
      summary: "End a run. The listener stays, and its deliveries wait"
      requestBody: {content: {application/json: {schema: {type: object, required: [run], additionalProperties: false, properties: {run: {type: string}}}}}}
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/hooks/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: getWebhook
      tags: [Webhooks]
      summary: A webhook
      responses: {"200": {$ref: "#/components/responses/Webhook"}, default: {$ref: "#/components/responses/Error"}}
    patch:
      operationId: editWebhook
      tags: [Webhooks]
      summary: "Edit it, or switch it on or off"
      requestBody: {$ref: "#/components/requestBodies/Webhook"}
      responses: {"200": {$ref: "#/components/responses/Webhook"}, default: {$ref: "#/components/responses/Error"}}
    delete:
      operationId: deleteWebhook
      tags: [Webhooks]
      summary: Delete it with its log
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/hooks/{id}/rotate:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: rotateSecret
      tags: [Webhooks]
      summary: "Make a new secret; the old one also signs for 24 hours"
      responses: {"200": {$ref: "#/components/responses/WebhookWithSecret"}, default: {$ref: "#/components/responses/Error"}}
  /api/hooks/{id}/ping:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: ping
      tags: [Webhooks]
      summary: Send a ping
      responses: {"201": {$ref: "#/components/responses/WebhookDelivery"}, default: {$ref: "#/components/responses/Error"}}
  /api/hooks/{id}/remind:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: sendWebhookReminder
      tags: [Webhooks]
      summary: Send a chat webhook's reminder now. It answers 204 if no review request waits
      responses: {"201": {$ref: "#/components/responses/WebhookDelivery"}, "204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/hooks/{id}/try:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: tryWebhook
      tags: [Webhooks]
      summary: Try what waits now
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/hooks/{id}/recover:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: recover
      tags: [Webhooks]
      summary: Send again what was given up or missed
      requestBody: {content: {application/json: {schema: {type: object, required: [since], properties: {since: {$ref: "#/components/schemas/Time"}}}}}}
      responses: {"200": {$ref: "#/components/responses/Recovery"}, default: {$ref: "#/components/responses/Error"}}
  /api/hooks/{id}/gap:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: getRelayGap
      tags: [Webhooks]
      summary: The events that a relay wants and the forge does not send
      description: As of the last sync. It is empty for a webhook that is no relay.
      responses: {"200": {$ref: "#/components/responses/RelayGap"}, default: {$ref: "#/components/responses/Error"}}
    post:
      operationId: mendRelayGap
      tags: [Webhooks]
      summary: Add the missing events to the forge's webhook
      description: Only for the organizations that the caller administers. It answers with the gap that is left.
      responses: {"200": {$ref: "#/components/responses/RelayGap"}, default: {$ref: "#/components/responses/Error"}}
  /api/hooks/{id}/deliveries:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: listWebhookDeliveries
      tags: [Webhooks]
      summary: The delivery log
      parameters:
        - {$ref: "#/components/parameters/cursor"}
        - {$ref: "#/components/parameters/limit"}
        - {name: status, in: query, schema: {$ref: "#/components/schemas/WebhookStatus"}}
        - {name: event, in: query, schema: {type: string}, description: "For a relay, the forge's own name."}
        - {name: delivery, in: query, schema: {type: string}, description: "The id of a delivery, of its event, or of the forge's delivery."}
        - {name: thread, in: query, schema: {type: string}, description: "Such as 12, #12, !12, api#12, a thread's URL or a release's tag."}
        - {name: q, in: query, schema: {type: string}, description: "Anything that event, delivery or thread takes."}
      responses: {"200": {$ref: "#/components/responses/WebhookDeliveryList"}, default: {$ref: "#/components/responses/Error"}}
  /api/hooks/{id}/deliveries/{delivery}:
    parameters: [{$ref: "#/components/parameters/id"}, {$ref: "#/components/parameters/delivery"}]
    get:
      operationId: getWebhookDelivery
      tags: [Webhooks]
      summary: A delivery with its payload and attempts
      responses: {"200": {$ref: "#/components/responses/WebhookDeliveryDetail"}, default: {$ref: "#/components/responses/Error"}}
  /api/hooks/{id}/deliveries/{delivery}/body:
    parameters: [{$ref: "#/components/parameters/id"}, {$ref: "#/components/parameters/delivery"}]
    get:
      operationId: downloadDeliveryBody
      tags: [Webhooks]
      summary: The exact bytes of a delivery's body
      responses: {"200": {description: A file., content: {application/octet-stream: {}}}, default: {$ref: "#/components/responses/Error"}}
  /api/hooks/{id}/deliveries/{delivery}/payload:
    parameters: [{$ref: "#/components/parameters/id"}, {$ref: "#/components/parameters/delivery"}]
    get:
      operationId: downloadDeliveryPayload
      tags: [Webhooks]
      summary: The exact bytes of the JSON in a delivery's body, which differ only if that is a form
      responses: {"200": {description: A file., content: {application/octet-stream: {}}}, default: {$ref: "#/components/responses/Error"}}
  /api/hooks/{id}/deliveries/{delivery}/redeliver:
    parameters: [{$ref: "#/components/parameters/id"}, {$ref: "#/components/parameters/delivery"}]
    post:
      operationId: redeliver
      tags: [Webhooks]
      summary: Send the same bytes under a new id
      responses: {"201": {$ref: "#/components/responses/WebhookDelivery"}, default: {$ref: "#/components/responses/Error"}}
  /api/hooks/{id}/deliveries/{delivery}/try:
    parameters: [{$ref: "#/components/parameters/id"}, {$ref: "#/components/parameters/delivery"}]
    post:
      operationId: tryDelivery
      tags: [Webhooks]
      summary: Try a waiting delivery now
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/hooks/{id}/deliveries/{delivery}/skip:
    parameters: [{$ref: "#/components/parameters/id"}, {$ref: "#/components/parameters/delivery"}]
    post:
      operationId: skipDelivery
      tags: [Webhooks]
      summary: "Give up on a waiting delivery, so that those behind it go on"
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/admin/users:
    post:
      operationId: createUser
      tags: [Administration]
      summary: Create an account
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [login, email]
              properties: {login: {type: string}, email: {type: string}, password: {type: string}, timezone: {type: string}, admin: {type: boolean}}
      responses: {"201": {$ref: "#/components/responses/User"}, default: {$ref: "#/components/responses/Error"}}
  /api/admin/users/{login}:
    parameters: [{$ref: "#/components/parameters/login"}]
    delete:
      operationId: deleteUser
      tags: [Administration]
      summary: Delete an account and its inbox
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/admin/slack-bot:
    get:
      operationId: getSlackBot
      tags: [Administration]
      summary: The bot that sends people direct messages in Slack, or 404
      responses: {"200": {$ref: "#/components/responses/SlackBot"}, default: {$ref: "#/components/responses/Error"}}
    put:
      operationId: setSlackBot
      tags: [Administration]
      summary: Check and save the bot's token
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [token]
              properties: {token: {type: string}, url: {type: string, description: "Of Slack's API. The default is https://slack.com/api."}}
      responses: {"200": {$ref: "#/components/responses/SlackBot"}, default: {$ref: "#/components/responses/Error"}}
    delete:
      operationId: removeSlackBot
      tags: [Administration]
      summary: Forget the bot's token
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/admin/bots:
    get:
      operationId: listBots
      tags: [Administration]
      summary: The accounts that are marked as bots
      responses: {"200": {$ref: "#/components/responses/BotList"}, default: {$ref: "#/components/responses/Error"}}
    post:
      operationId: markBot
      tags: [Administration]
      summary: Mark an account as a bot. Marking it again gives the same mark
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [login]
              properties:
                connection: {type: [string, "null"], description: "The connection's name. Without it, the login is a Belfry account's."}
                login: {type: string, description: "On a forge, it need not have been seen yet."}
      responses: {"201": {$ref: "#/components/responses/Bot"}, default: {$ref: "#/components/responses/Error"}}
  /api/admin/bots/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    delete:
      operationId: unmarkBot
      tags: [Administration]
      summary: Take a mark back. What its forge calls a bot stays one
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/admin/connections:
    get:
      operationId: listConnections
      tags: [Administration]
      summary: The connected forges
      responses: {"200": {$ref: "#/components/responses/ConnectionList"}, default: {$ref: "#/components/responses/Error"}}
    post:
      operationId: createConnection
      tags: [Administration]
      summary: Connect a forge
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [name, kind]
              properties:
                name: {type: string}
                kind: {$ref: "#/components/schemas/ForgeKind"}
                url: {type: string}
                secret: {type: string, description: Made if absent.}
                token: {type: string}
                keep_excerpts: {type: boolean, default: true}
      responses: {"201": {$ref: "#/components/responses/Connection"}, default: {$ref: "#/components/responses/Error"}}
  /api/admin/connections/{name}:
    parameters: [{$ref: "#/components/parameters/name"}]
    get:
      operationId: getConnection
      tags: [Administration]
      summary: A connection
      responses: {"200": {$ref: "#/components/responses/Connection"}, default: {$ref: "#/components/responses/Error"}}
    patch:
      operationId: editConnection
      tags: [Administration]
      summary: Change its address or secret, or whether it keeps excerpts
      description: A new address needs `token` if the connection has one, and turns sign-in off. Turning `keep_excerpts` off erases the excerpts.
      requestBody:
        content:
          application/json:
            schema: {type: object, properties: {url: {type: string}, secret: {type: string}, token: {type: string}, keep_excerpts: {type: boolean}}}
      responses: {"200": {$ref: "#/components/responses/Connection"}, default: {$ref: "#/components/responses/Error"}}
    delete:
      operationId: deleteConnection
      tags: [Administration]
      summary: Delete it with its repositories
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/admin/connections/{name}/inbound:
    parameters: [{$ref: "#/components/parameters/name"}]
    get:
      operationId: listInbound
      tags: [Administration]
      summary: What became of each of the forge's webhooks
      parameters: [{$ref: "#/components/parameters/cursor"}, {$ref: "#/components/parameters/limit"}]
      responses: {"200": {$ref: "#/components/responses/InboundList"}, default: {$ref: "#/components/responses/Error"}}
  /api/admin/connections/{name}/identities:
    parameters: [{$ref: "#/components/parameters/name"}]
    get:
      operationId: listIdentities
      tags: [Administration]
      summary: The forge's accounts
      responses: {"200": {$ref: "#/components/responses/IdentityList"}, default: {$ref: "#/components/responses/Error"}}
  /api/admin/connections/{name}/identities/{id}:
    parameters: [{$ref: "#/components/parameters/name"}, {$ref: "#/components/parameters/id"}]
    put:
      operationId: tieIdentity
      tags: [Administration]
      summary: Link one to a Belfry account
      requestBody:
        content: {application/json: {schema: {type: object, required: [login], properties: {login: {type: string}, forge_login: {type: string}}}}}
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
    delete:
      operationId: untieIdentity
      tags: [Administration]
      summary: Unlink it
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/admin/connections/{name}/sync:
    parameters: [{$ref: "#/components/parameters/name"}]
    get:
      operationId: getSync
      tags: [Administration]
      summary: The state of the sync
      responses: {"200": {$ref: "#/components/responses/Sync"}, default: {$ref: "#/components/responses/Error"}}
    post:
      operationId: sync
      tags: [Administration]
      summary: "Sync, and answer when done, or with 202 if the sync has paused for the forge's rate limit"
      responses: {"200": {$ref: "#/components/responses/Sync"}, "202": {$ref: "#/components/responses/Sync"}, default: {$ref: "#/components/responses/Error"}}
  /api/admin/connections/{name}/token:
    parameters: [{$ref: "#/components/parameters/name"}]
    put:
      operationId: setToken
      tags: [Administration]
      summary: Set the forge's API token
      requestBody: {content: {application/json: {schema: {type: object, required: [token], properties: {token: {type: string}}}}}}
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
    delete:
      operationId: removeToken
      tags: [Administration]
      summary: Remove it
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/admin/connections/{name}/organizations:
    parameters: [{$ref: "#/components/parameters/name"}]
    get:
      operationId: listForgeOrgs
      tags: [Administration]
      summary: The forge's organizations
      responses: {"200": {$ref: "#/components/responses/ForgeOrgList"}, default: {$ref: "#/components/responses/Error"}}
    put:
      operationId: admitOrgs
      tags: [Administration]
      summary: Name those whose members may sign in
      requestBody:
        content:
          application/json: {schema: {type: object, required: [organizations], properties: {organizations: {type: array, items: {type: string}}}}}
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/admin/connections/{name}/organizations/{org}/hook:
    parameters: [{$ref: "#/components/parameters/name"}, {$ref: "#/components/parameters/org"}]
    post:
      operationId: createForgeHook
      tags: [Administration]
      summary: Create the webhook on the forge
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/admin/connections/{name}/oauth:
    parameters: [{$ref: "#/components/parameters/name"}]
    put:
      operationId: setOAuth
      tags: [Administration]
      summary: Turn on sign-in through the forge
      requestBody:
        content:
          application/json:
            schema: {type: object, required: [client_id, client_secret], properties: {client_id: {type: string}, client_secret: {type: string}}}
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
    delete:
      operationId: removeOAuth
      tags: [Administration]
      summary: Turn it off
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/admin/connections/{name}/app:
    parameters: [{$ref: "#/components/parameters/name"}]
    get:
      operationId: getGitHubApp
      tags: [Administration]
      summary: Its GitHub App, which is made on the connection's page
      responses: {"200": {$ref: "#/components/responses/GitHubApp"}, default: {$ref: "#/components/responses/Error"}}
    delete:
      operationId: removeGitHubApp
      tags: [Administration]
      summary: Forget the App. A token, if given, takes its place
      requestBody: {content: {application/json: {schema: {type: object, additionalProperties: false, properties: {token: {type: string}}}}}}
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/admin/connections/{name}/app/check:
    parameters: [{$ref: "#/components/parameters/name"}]
    post:
      operationId: checkGitHubApp
      tags: [Administration]
      summary: Ask GitHub how the App is installed, and then look for missed webhooks
      responses: {"200": {$ref: "#/components/responses/GitHubApp"}, default: {$ref: "#/components/responses/Error"}}
  /api/admin/connections/{name}/app/hook:
    parameters: [{$ref: "#/components/parameters/name"}]
    post:
      operationId: mendAppHook
      tags: [Administration]
      summary: Give the App's webhook this Belfry's address and secret
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /api/admin/connections/{name}/app/key:
    parameters: [{$ref: "#/components/parameters/name"}]
    put:
      operationId: setAppKey
      tags: [Administration]
      summary: Replace the App's private key
      requestBody:
        content:
          application/json: {schema: {type: object, additionalProperties: false, required: [private_key], properties: {private_key: {type: string}}}}
      responses: {"204": {$ref: "#/components/responses/Done"}, default: {$ref: "#/components/responses/Error"}}
  /hooks/{name}:
    parameters: [{$ref: "#/components/parameters/name"}]
    post:
      operationId: receive
      tags: [Public]
      summary: "A forge's own webhook, authorized by its signature"
      security: []
      requestBody: {content: {application/json: {schema: {type: object, additionalProperties: true}}}}
      responses: {"200": {$ref: "#/components/responses/Receipt"}, default: {$ref: "#/components/responses/Error"}}
  /api/openapi.yaml:
    get:
      operationId: getOpenAPI
      tags: [Public]
      summary: This description
      security: []
      responses: {"200": {description: OpenAPI 3.1., content: {application/yaml: {}}}, default: {$ref: "#/components/responses/Error"}}

components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  parameters:
    filter: {name: filter, in: query, schema: {type: string, maxLength: 500}, description: "A search in the filter language, such as label:bug -is:bot."}
    owner: {name: owner, in: path, required: true, schema: {type: string}, description: "For a connected forge: owner@connection."}
    repo: {name: repo, in: path, required: true, schema: {type: string}}
    org: {name: org, in: path, required: true, schema: {type: string}}
    team: {name: team, in: path, required: true, schema: {type: string}}
    login: {name: login, in: path, required: true, schema: {type: string}}
    name: {name: name, in: path, required: true, schema: {type: string}, description: The connection's name.}
    id: {name: id, in: path, required: true, schema: {type: integer}}
    "n": {name: "n", in: path, required: true, schema: {type: integer}, description: The thread's number.}
    sha: {name: sha, in: path, required: true, schema: {type: string}}
    branch: {name: branch, in: path, required: true, schema: {type: string}, description: It may hold slashes.}
    delivery: {name: delivery, in: path, required: true, schema: {type: string}}
    cursor: {name: cursor, in: query, schema: {type: string}, description: The value of next from the page before.}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 200, default: 50}}
    key:
      name: Idempotency-Key
      in: header
      schema: {type: string, maxLength: 255}
      description: A repeat with the same key gets the first answer and emits nothing.
  headers:
    IgnoredFields:
      schema: {type: string, maxLength: 1024, examples: ["labels,paths"]}
      description: >-
        The body's fields that had no effect, sorted, percent-encoded and separated by commas. A nested one is written as keys.foo,
        and ... marks a cut. Any answer of a route that accepts unknown fields may have it; it is absent if nothing was ignored.
  requestBodies:
    Triage:
      content:
        application/json:
          schema:
            type: object
            properties:
              thread_ids: {type: array, items: {type: integer}}
              all: {type: boolean, description: Every line that the filters show.}
              through: {type: string}
              until: {$ref: "#/components/schemas/Until", description: For snooze.}
              box: {$ref: "#/components/schemas/Box"}
              reason: {$ref: "#/components/schemas/Reason"}
              repo: {type: string}
              q: {type: string}
              filter: {type: string, maxLength: 500}
              unread: {type: boolean}
              muted: {type: boolean}
              finished: {type: boolean}
    View:
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            properties:
              name: {type: string, maxLength: 40, description: Required for a new view.}
              filter: {type: string, maxLength: 500, description: Required for a new view.}
    Until: {content: {application/json: {schema: {type: object, required: [until], properties: {until: {$ref: "#/components/schemas/Until"}}}}}}
    Rule:
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            properties:
              filter: {type: string, maxLength: 500, description: Required for a new rule.}
              action: {$ref: "#/components/schemas/RuleAction", description: Required for a new rule.}
              even_addressed: {type: boolean, description: "It decides for what is addressed to the caller too. Always false for follow."}
              position: {type: integer, minimum: 1, description: "Past the end means last, which is where a new rule goes without one."}
    Watch:
      description: "A watch takes no paths or labels. For those, make a follow rule at /api/user/rules."
      content:
        application/json:
          schema: {type: object, properties: {only: {type: array, items: {enum: [issues, pulls, releases, discussions, builds]}, description: Everything if absent.}}}
    Edit:
      content:
        application/json:
          schema:
            allOf: [{$ref: "#/components/schemas/NewFacts"}]
            type: object
            properties:
              title: {type: string, maxLength: 1024}
              body: {type: string, maxLength: 262144}
              state: {enum: [open, closed]}
              assignees: {type: array, items: {type: string}, description: All of them.}
              head_sha: {type: string}
              draft: {type: boolean}
    Assignees:
      content: {application/json: {schema: {type: object, required: [assignees], properties: {assignees: {type: array, items: {type: string}}}}}}
    Reviewers:
      content:
        application/json:
          schema: {type: object, properties: {reviewers: {type: array, items: {type: string}}, team_reviewers: {type: array, items: {type: string}}}}
    Release:
      content:
        application/json:
          schema:
            type: object
            properties: {tag_name: {type: string, description: Required for a new release.}, name: {type: string}, draft: {type: boolean}}
    Webhook:
      content:
        application/json:
          schema:
            type: object
            properties:
              url: {type: string, description: "Required for a new webhook, except on Telegram."}
              token: {type: string, description: "For ntfy, Telegram and Matrix. Empty removes it, and so does another format or a URL on another host."}
              room: {type: [string, integer], description: "Telegram's chat, or Matrix's room."}
              show_private: {type: boolean, description: "For ntfy: whether private repositories and their titles are named."}
              reminder:
                type: [object, "null"]
                description: "Only for a chat. Null removes it, and a part that is missing stays as it is. A new one needs days and at."
                properties:
                  days: {type: array, items: {type: string}}
                  at: {type: string}
                  timezone: {type: string, description: "The caller's, unless given."}
                  older_than: {type: string, description: "Such as 4h or 2d. Without it, every request is listed."}
              secret: {type: string, description: "Made if absent, and kept by an update without one."}
              events: {$ref: "#/components/schemas/WebhookEvents"}
              filter: {type: string, maxLength: 500, description: "Only events that match it are sent. Empty means none. It cannot use reason:, is:unread or @me."}
              content_type: {$ref: "#/components/schemas/Format"}
              headers: {type: object, maxProperties: 20, additionalProperties: {type: string}, description: "Extra headers, which replace those that it has. The value REDACTED keeps the stored one."}
              ordered: {type: boolean, description: "Sends one at a time, in order, and holds the rest behind a failure."}
              active: {type: boolean}
              insecure_ssl: {type: boolean}
  responses:
    Error:
      description: "400 unreadable, 401, 403 from another site, 404 absent or not yours, 409 taken over, 413 too large, 422 invalid, 429, 500."
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
    Done: {description: Done., headers: {Belfry-Ignored-Fields: {$ref: "#/components/headers/IgnoredFields"}}}
    User: {description: OK., content: {application/json: {schema: {$ref: "#/components/schemas/User"}}}}
    Desk: {description: OK., content: {application/json: {schema: {$ref: "#/components/schemas/Desk"}}}}
    BrowserList:
      description: A list.
      content:
        application/json:
          schema:
            allOf: [{$ref: "#/components/schemas/List"}]
            required: [items]
            properties: {items: {type: array, items: {$ref: "#/components/schemas/Browser"}}}
    Browser: {description: OK., content: {application/json: {schema: {$ref: "#/components/schemas/Browser"}}}}
    DestinationList:
      description: A list.
      content:
        application/json:
          schema:
            allOf: [{$ref: "#/components/schemas/List"}]
            required: [items]
            properties: {items: {type: array, items: {$ref: "#/components/schemas/Destination"}}}
    Destination: {description: OK., content: {application/json: {schema: {$ref: "#/components/schemas/Destination"}}}}
    SlackBot: {description: OK., content: {application/json: {schema: {$ref: "#/components/schemas/SlackBot"}}}}
    Inbox: {description: OK., content: {application/json: {schema: {$ref: "#/components/schemas/Inbox"}}}}
    ViewList:
      description: A list.
      content:
        application/json:
          schema:
            allOf: [{$ref: "#/components/schemas/List"}]
            required: [items]
            properties: {items: {type: array, items: {$ref: "#/components/schemas/View"}}}
    View: {description: OK., content: {application/json: {schema: {$ref: "#/components/schemas/View"}}}}
    Triage: {description: OK., content: {application/json: {schema: {$ref: "#/components/schemas/Triage"}}}}
    NoticeList:
      description: A list.
      content:
        application/json:
          schema:
            allOf: [{$ref: "#/components/schemas/List"}]
            required: [items]
            properties: {items: {type: array, items: {$ref: "#/components/schemas/Notice"}}}
    DeliveryList:
      description: A list.
      content:
        application/json:
          schema:
            allOf: [{$ref: "#/components/schemas/List"}]
            required: [items]
            properties: {items: {type: array, items: {$ref: "#/components/schemas/Delivery"}}}
    HistoryEntryList:
      description: A list.
      content:
        application/json:
          schema:
            allOf: [{$ref: "#/components/schemas/List"}]
            required: [items]
            properties: {items: {type: array, items: {$ref: "#/components/schemas/HistoryEntry"}}}
    Explanation: {description: OK., content: {application/json: {schema: {$ref: "#/components/schemas/Explanation"}}}}
    Subscription: {description: OK., content: {application/json: {schema: {$ref: "#/components/schemas/Subscription"}}}}
    PreferenceList:
      description: A list.
      content:
        application/json:
          schema:
            allOf: [{$ref: "#/components/schemas/List"}]
            required: [items]
            properties: {items: {type: array, items: {$ref: "#/components/schemas/Preference"}}}
    Schedule: {description: OK., content: {application/json: {schema: {$ref: "#/components/schemas/Schedule"}}}}
    Pause: {description: OK., content: {application/json: {schema: {$ref: "#/components/schemas/Pause"}}}}
    Mail: {description: OK., content: {application/json: {schema: {$ref: "#/components/schemas/Mail"}}}}
    Digest: {description: OK., content: {application/json: {schema: {$ref: "#/components/schemas/Digest"}}}}
    Reminders: {description: OK., content: {application/json: {schema: {$ref: "#/components/schemas/Reminders"}}}}
    ForgeTokenList:
      description: A list.
      content:
        application/json:
          schema:
            allOf: [{$ref: "#/components/schemas/List"}]
            required: [items]
            properties: {items: {type: array, items: {$ref: "#/components/schemas/ForgeToken"}}}
    ForgeToken: {description: OK., content: {application/json: {schema: {$ref: "#/components/schemas/ForgeToken"}}}}
    RulePreview:
      description: The threads on which the rule would have acted.
      content:
        application/json:
          schema:
            allOf: [{$ref: "#/components/schemas/List"}]
            required: [items, since, partial, threads, matched, decided, spared, taken_earlier, new, paths_coming, paths_missing]
            properties:
              items: {type: array, items: {$ref: "#/components/schemas/PreviewedThread"}}
              since: {type: string, format: date-time, description: How far back it has looked.}
              partial: {type: boolean, description: It has not looked at all of the 30 days.}
              threads: {type: integer, description: The items on all pages.}
              matched: {type: integer, description: The events that the filter matches.}
              decided: {type: integer, description: "Those that immediate, inbox_only or done would have decided."}
              spared: {type: integer, description: Those that it spares because they were addressed to the caller.}
              taken_earlier: {type: integer, description: Those that an earlier rule takes.}
              new: {type: integer, description: Those that the caller was not notified of.}
              paths_coming: {type: integer, description: Pull requests whose paths are being read. Ask again in a moment.}
              paths_missing: {type: integer, description: Other pull requests without current paths.}
    RuleList:
      description: A list.
      content:
        application/json:
          schema:
            allOf: [{$ref: "#/components/schemas/List"}]
            required: [items]
            properties: {items: {type: array, items: {$ref: "#/components/schemas/Rule"}}}
    Rule: {description: OK., content: {application/json: {schema: {$ref: "#/components/schemas/Rule"}}}}
    BotList:
      description: A list.
      content:
        application/json:
          schema:
            allOf: [{$ref: "#/components/schemas/List"}]
            required: [items]
            properties: {items: {type: array, items: {$ref: "#/components/schemas/Bot"}}}
    Bot: {description: OK., content: {application/json: {schema: {$ref: "#/components/schemas/Bot"}}}}
    MuteList:
      description: A list.
      content:
        application/json:
          schema:
            allOf: [{$ref: "#/components/schemas/List"}]
            required: [items]
            properties: {items: {type: array, items: {$ref: "#/components/schemas/Mute"}}}
    Mute: {description: OK., content: {application/json: {schema: {$ref: "#/components/schemas/Mute"}}}}
    Org: {description: OK., content: {application/json: {schema: {$ref: "#/components/schemas/Org"}}}}
    Repo: {description: OK., content: {application/json: {schema: {$ref: "#/components/schemas/Repo"}}}}
    RepoList:
      description: A list.
      content:
        application/json:
          schema:
            allOf: [{$ref: "#/components/schemas/List"}]
            required: [items]
            properties: {items: {type: array, items: {$ref: "#/components/schemas/Repo"}}}
    Thread: {description: OK., content: {application/json: {schema: {$ref: "#/components/schemas/Thread"}}}}
    Escalation: {description: OK., content: {application/json: {schema: {$ref: "#/components/schemas/Escalation"}}}}
    Note: {description: OK., content: {application/json: {schema: {$ref: "#/components/schemas/Note"}}}}
    Release: {description: OK., content: {application/json: {schema: {$ref: "#/components/schemas/Release"}}}}
    Status: {description: OK., content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}}
    WebhookList:
      description: A list.
      content:
        application/json:
          schema:
            allOf: [{$ref: "#/components/schemas/List"}]
            required: [items]
            properties: {items: {type: array, items: {$ref: "#/components/schemas/Webhook"}}}
    WebhookWithSecret: {description: OK., content: {application/json: {schema: {$ref: "#/components/schemas/WebhookWithSecret"}}}}
    Webhook: {description: OK., content: {application/json: {schema: {$ref: "#/components/schemas/Webhook"}}}}
    WebhookDelivery: {description: OK., content: {application/json: {schema: {$ref: "#/components/schemas/WebhookDelivery"}}}}
    StartedListener: {description: OK., content: {application/json: {schema: {$ref: "#/components/schemas/StartedListener"}}}}
    ListenerPoll: {description: OK., content: {application/json: {schema: {$ref: "#/components/schemas/ListenerPoll"}}}}
    RelayGap: {description: OK., content: {application/json: {schema: {$ref: "#/components/schemas/RelayGap"}}}}
    Recovery: {description: OK., content: {application/json: {schema: {$ref: "#/components/schemas/Recovery"}}}}
    WebhookDeliveryList:
      description: A list.
      content:
        application/json:
          schema:
            allOf: [{$ref: "#/components/schemas/List"}]
            required: [items]
            properties: {items: {type: array, items: {$ref: "#/components/schemas/WebhookDelivery"}}}
    WebhookDeliveryDetail: {description: OK., content: {application/json: {schema: {$ref: "#/components/schemas/WebhookDeliveryDetail"}}}}
    ConnectionList:
      description: A list.
      content:
        application/json:
          schema:
            allOf: [{$ref: "#/components/schemas/List"}]
            required: [items]
            properties: {items: {type: array, items: {$ref: "#/components/schemas/Connection"}}}
    Connection: {description: OK., content: {application/json: {schema: {$ref: "#/components/schemas/Connection"}}}}
    InboundList:
      description: A list.
      content:
        application/json:
          schema:
            allOf: [{$ref: "#/components/schemas/List"}]
            required: [items]
            properties: {items: {type: array, items: {$ref: "#/components/schemas/Inbound"}}}
    IdentityList:
      description: A list.
      content:
        application/json:
          schema:
            allOf: [{$ref: "#/components/schemas/List"}]
            required: [items]
            properties: {items: {type: array, items: {$ref: "#/components/schemas/Identity"}}}
    Sync: {description: OK., content: {application/json: {schema: {$ref: "#/components/schemas/Sync"}}}}
    GitHubApp: {description: The App., content: {application/json: {schema: {$ref: "#/components/schemas/GitHubApp"}}}}
    ForgeOrgList:
      description: A list.
      content:
        application/json:
          schema:
            allOf: [{$ref: "#/components/schemas/List"}]
            required: [items]
            properties: {items: {type: array, items: {$ref: "#/components/schemas/ForgeOrg"}}}
    Receipt: {description: OK., content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}
  schemas:
    Time: {type: string, format: date-time}
    TimeOrNull: {type: [string, "null"], format: date-time}
    WebhookEvent:
      enum: [
        "pr:opened", "pr:ready", "pr:updated", "pr:dequeued", "pr:merged", "pr:closed", "review:requested", "review:submitted", "review:dismissed",
        "issue:opened", "issue:closed", "discussion:opened", "comment:created", "release:published", "thread:assigned", "check:failed",
        "branch:failed", "branch:fixed", "deployment:requested"]
    Event: {anyOf: [{$ref: "#/components/schemas/WebhookEvent"}, {enum: ["alert:opened", "thread:updated"], description: These reach no webhook.}]}
    Topic: {anyOf: [{$ref: "#/components/schemas/Event"}, {const: mention}]}
    Reason: {enum: [review_requested, assigned, author, mentioned, team_mention, participating, watching]}
    State: {enum: [open, closed, merged, published, unknown], description: "A thread is unknown if Belfry has only its title, from a forge token."}
    Channel: {enum: [email, push, chat]}
    Mode: {enum: ["off", immediate, digest, default]}
    Box: {enum: [inbox, saved, snoozed, done]}
    CheckState: {enum: [pending, waiting, success, neutral, failure, error, cancelled, skipped]}
    ForgeKind: {enum: [github, gitea, gitlab]}
    Outcome: {enum: [ignored, repeated, noted, deferred, announced, relayed]}
    MuteSubject: {enum: [thread, repository, organization, actor, bots]}
    Format: {enum: [json, form, forge, ntfy, telegram, matrix, slack, mattermost, discord, teams]}
    WebhookStatus: {enum: [pending, delivered, failed]}
    WebhookEvents: {type: array, items: {anyOf: [{$ref: "#/components/schemas/WebhookEvent"}, {const: "*"}, {$ref: "#/components/schemas/ForgeEvent"}]}}
    ForgeEvent: {type: string, pattern: "^[a-z0-9_]+$", description: "A forge's own name for an event, for a relay."}
    Until: {type: string, description: "An RFC 3339 time, a duration such as 2h, or tomorrow."}
    Error: {type: object, required: [message], properties: {message: {type: string, description: Names the field or the limit.}}}
    List: {type: object, required: [next], properties: {next: {type: [string, "null"], description: The cursor of the next page.}}}
    User:
      type: object
      required: [id, login, email, timezone, admin]
      properties:
        id: {type: integer}
        login: {type: string}
        email: {type: string}
        timezone: {type: [string, "null"]}
        admin: {type: boolean}
        password_url: {type: string, description: Sets the password of an account that was just made without one.}
    Bot:
      type: object
      required: [id, connection, login, seen, forge_bot]
      properties:
        id: {type: integer, description: "The mark's."}
        connection: {type: [string, "null"], description: Null for a Belfry account.}
        login: {type: string}
        seen: {type: boolean, description: False until the forge has named this login.}
        forge_bot: {type: boolean, description: "Its forge calls it a bot too, so it stays one without the mark."}
    Org: {type: object, required: [id, login], properties: {id: {type: integer}, login: {type: string}}}
    Repo:
      type: object
      required: [id, owner, owner_id, name, full_name, private, url, forge_url, default_branch]
      properties:
        id: {type: integer}
        owner: {type: string}
        owner_id: {type: integer}
        name: {type: string}
        full_name: {type: string}
        private: {type: boolean}
        url: {type: string}
        forge_url: {type: [string, "null"]}
        default_branch: {type: [string, "null"], description: Null until the forge has said.}
    Labels: {type: array, maxItems: 100, items: {type: string, maxLength: 1024}, description: All of them.}
    NewFacts:
      type: object
      description: All but labels are only for a pull request.
      properties:
        labels: {$ref: "#/components/schemas/Labels"}
        base: {type: string, maxLength: 255}
        head: {type: string, maxLength: 255}
        additions: {type: integer, minimum: 0}
        deletions: {type: integer, minimum: 0}
        changed_files: {type: integer, minimum: 0}
        paths: {type: array, maxItems: 3000, items: {type: string}, description: All the paths that it changes.}
    Escalation:
      type: object
      required: [team, after]
      properties: {team: {type: [string, "null"]}, after: {type: [string, "null"], description: A duration such as 30m0s.}}
    ThreadFacts:
      type: object
      required: [type, draft, labels, base, head, additions, deletions, changed_files]
      properties:
        type: {enum: [issue, pull_request, release, discussion, build, commit, alert, deployment, other]}
        draft: {type: boolean}
        labels: {type: array, items: {type: string}}
        base: {type: [string, "null"], description: The branch that a pull request is to be merged into.}
        head: {type: [string, "null"], description: The branch that it comes from.}
        additions: {type: integer, description: 0 if it is not known.}
        deletions: {type: integer, description: 0 if it is not known.}
        changed_files: {type: integer, description: 0 if it is not known.}
    Thread:
      allOf: [{$ref: "#/components/schemas/ThreadFacts"}]
      type: object
      required: [id, number, ref, title, state, head_sha, merge_commit_sha, url, forge_url]
      properties:
        id: {type: integer}
        number: {type: integer}
        ref: {type: string, description: "How people write it: #12, a tag, a branch, a short commit hash or an environment."}
        title: {type: string}
        state: {$ref: "#/components/schemas/State"}
        head_sha: {type: [string, "null"]}
        merge_commit_sha: {type: [string, "null"]}
        url: {type: string}
        forge_url: {type: [string, "null"]}
    Note:
      type: object
      required: [id, thread_id, url]
      properties:
        id: {type: integer, description: "On a connected repository it is the forge's, or 0 if the forge gave none."}
        thread_id: {type: integer}
        url: {type: string, description: "The thread's path or, on a connected repository, the address on the forge."}
    Release:
      type: object
      required: [id, tag_name, name, draft, url]
      properties: {id: {type: integer}, tag_name: {type: string}, name: {type: string}, draft: {type: boolean}, url: {type: string}}
    Status:
      type: object
      required: [id, sha, context, state, workflow, target_url]
      properties:
        id: {type: integer}
        sha: {type: string}
        context: {type: string}
        state: {$ref: "#/components/schemas/CheckState"}
        workflow: {type: [string, "null"]}
        target_url: {type: [string, "null"]}
    Line:
      allOf: [{$ref: "#/components/schemas/ThreadFacts"}]
      type: object
      required: [thread_id, event, message, reason, url, count, unread, muted, saved, box, snoozed_until, repo, state, updated_at, excerpt]
      properties:
        excerpt:
          type: [object, "null"]
          description: The oldest unread passage that is addressed to the caller, else the newest, else one of the description.
          required: [author, text, url]
          properties:
            author: {type: string}
            text: {type: string, maxLength: 280}
            url: {type: string, description: Where the whole text is.}
        thread_id: {type: integer}
        event: {$ref: "#/components/schemas/Event"}
        message: {type: string}
        reason: {$ref: "#/components/schemas/Reason"}
        url: {type: string}
        count: {type: integer}
        unread: {type: boolean}
        muted: {type: boolean}
        saved: {type: boolean}
        box: {$ref: "#/components/schemas/Box"}
        snoozed_until: {$ref: "#/components/schemas/TimeOrNull"}
        repo: {type: string}
        state: {$ref: "#/components/schemas/State"}
        updated_at: {$ref: "#/components/schemas/Time"}
    Inbox:
      allOf: [{$ref: "#/components/schemas/List"}]
      type: object
      required: [items, unread, newest]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Line"}}
        unread: {type: integer, description: The badge.}
        newest: {type: string, description: "Pass it as through, to leave later arrivals alone."}
        missing_paths: {$ref: "#/components/schemas/MissingPaths"}
    MissingPaths:
      type: object
      description: The pull requests whose changed files the filter needs and Belfry lacks. Left out if there are none.
      required: [being_read, unreadable]
      properties: {being_read: {type: integer}, unreadable: {type: integer}}
    View:
      type: object
      required: [id, name, filter, unread]
      properties: {id: {type: integer}, name: {type: string}, filter: {type: string}, unread: {type: integer, description: Counted like the badge.}}
    Triage:
      type: object
      required: [changed, unread, undo_id]
      properties: {changed: {type: integer}, unread: {type: integer, description: The badge.}, undo_id: {type: [integer, "null"]}}
    Notice:
      type: object
      required: [id, message, url, created_at]
      properties: {id: {type: integer}, message: {type: string}, url: {type: string}, created_at: {$ref: "#/components/schemas/Time"}}
    Decision:
      type: object
      required: [channel, destination_id, status, cause, detail, due_at]
      properties:
        channel: {$ref: "#/components/schemas/Channel"}
        destination_id: {type: [integer, "null"], description: "In chat, each destination has a delivery of its own."}
        status: {enum: [pending, held, sent, skipped, failed]}
        cause:
          type: string
          description: What decided the status. With no_longer_true or request_over, what the notification said had stopped being true when it fell due.
          examples: [immediate, schedule, muted, read, request_over, no_longer_true]
        detail: {type: string, description: The reason as a sentence.}
        due_at: {$ref: "#/components/schemas/TimeOrNull", description: When it will leave if nothing changes.}
    Delivery:
      allOf: [{$ref: "#/components/schemas/Decision"}]
      type: object
      required: [id, thread_id, event, message, reminder, attempts, created_at, finished_at]
      properties:
        id: {type: integer}
        thread_id: {type: integer}
        event: {$ref: "#/components/schemas/Event"}
        message: {type: string}
        reminder: {type: boolean}
        attempts: {type: integer}
        created_at: {$ref: "#/components/schemas/Time"}
        finished_at: {$ref: "#/components/schemas/TimeOrNull"}
    HistoryChannel: {allOf: [{$ref: "#/components/schemas/Decision"}], type: object, required: [setting_url], properties: {setting_url: {type: [string, "null"]}}}
    HistoryEntry:
      type: object
      required: [thread_id, event, message, url, reminder, created_at, reason, followed_by, why_not, channels]
      properties:
        thread_id: {type: integer}
        event: {$ref: "#/components/schemas/Event"}
        message: {type: string}
        url: {type: string}
        reminder: {type: boolean}
        created_at: {$ref: "#/components/schemas/Time"}
        reason: {anyOf: [{$ref: "#/components/schemas/Reason"}, {type: "null"}]}
        followed_by: {type: [string, "null"], description: The filter of the follow rule without which you would not have been told.}
        why_not: {type: [string, "null"]}
        channels: {type: array, items: {$ref: "#/components/schemas/HistoryChannel"}}
    Explanation:
      type: object
      required: [finding, message, muted, thread, events]
      properties:
        finding: {enum: [heard, nothing_yet, unsubscribed, not_subscribed, no_event, not_tied, not_connected]}
        message: {type: string}
        muted: {type: [string, "null"]}
        thread: {anyOf: [{$ref: "#/components/schemas/Thread"}, {type: "null"}]}
        events: {type: array, items: {$ref: "#/components/schemas/HistoryEntry"}}
    Subscription:
      type: object
      required: [subscribed, unsubscribed, reason]
      properties:
        subscribed: {type: boolean}
        unsubscribed: {type: boolean}
        reason: {anyOf: [{$ref: "#/components/schemas/Reason"}, {type: "null"}]}
    Preference:
      type: object
      required: [event, channel, mode, when_addressed, otherwise]
      properties:
        event: {$ref: "#/components/schemas/Topic"}
        channel: {$ref: "#/components/schemas/Channel"}
        mode: {$ref: "#/components/schemas/Mode"}
        when_addressed: {$ref: "#/components/schemas/Mode"}
        otherwise: {$ref: "#/components/schemas/Mode"}
    Schedule:
      type: object
      required: [days, starts_at, ends_at, timezone, break_through, right_now]
      properties:
        days: {type: array, items: {type: string}, description: Empty without a schedule.}
        starts_at: {type: [string, "null"]}
        ends_at: {type: [string, "null"]}
        timezone: {type: string}
        break_through: {type: array, items: {$ref: "#/components/schemas/Topic"}}
        right_now: {type: string}
    Pause: {type: object, required: [until, right_now], properties: {until: {$ref: "#/components/schemas/TimeOrNull"}, right_now: {type: string}}}
    Mail: {type: object, required: [excerpts], properties: {excerpts: {type: boolean}}}
    Digest: {type: object, required: [at], properties: {at: {type: [string, "null"], description: "A time of day such as 08:00."}}}
    Reminders: {type: object, required: [older_than], properties: {older_than: {type: [string, "null"], description: A duration such as 24h.}}}
    PreviewedThread:
      type: object
      description: "A thread, with the newest event on it that the rule would have acted on."
      required: [thread_id, event, message, reason, url, repo, state, updated_at, count, new]
      properties:
        thread_id: {type: integer}
        event: {type: string}
        message: {type: string}
        reason: {$ref: "#/components/schemas/Reason"}
        url: {type: string}
        repo: {type: string}
        state: {type: string}
        updated_at: {type: string, format: date-time}
        count: {type: integer, description: The events that it would have acted on.}
        new: {type: integer, description: Those that the caller was not notified of.}
    RuleAction: {enum: [follow, immediate, inbox_only, done]}
    Rule:
      type: object
      required: [id, filter, action, even_addressed, position]
      properties:
        id: {type: integer}
        filter: {type: string}
        action: {$ref: "#/components/schemas/RuleAction"}
        even_addressed: {type: boolean}
        position: {type: integer}
    Mute:
      type: object
      required: [id, subject_type, subject_id, name, connection, expires_at]
      properties:
        id: {type: integer}
        subject_type: {$ref: "#/components/schemas/MuteSubject"}
        subject_id: {type: [integer, "null"]}
        name: {type: string}
        connection: {type: [string, "null"], description: The forge that the subject is on.}
        expires_at: {$ref: "#/components/schemas/TimeOrNull"}
    ForgeToken:
      type: object
      required: [id, connection, kind, url, forge_login, writes_back, limits, created_at, expires_at, polled_at, next_poll_at, error, refused, import, waiting_marks]
      properties:
        id: {type: integer}
        connection: {type: string}
        kind: {$ref: "#/components/schemas/ForgeKind"}
        url: {type: string}
        forge_login: {type: string}
        writes_back: {type: boolean}
        limits:
          type: array
          items: {enum: [no_private_threads, no_marks]}
          description: With no_private_threads, private threads have only their titles. With no_marks, the token may only read.
        created_at: {$ref: "#/components/schemas/Time"}
        expires_at: {$ref: "#/components/schemas/TimeOrNull", description: "Null if it never expires, or the forge does not say."}
        polled_at: {$ref: "#/components/schemas/TimeOrNull", description: The last poll that succeeded.}
        next_poll_at: {$ref: "#/components/schemas/TimeOrNull"}
        error: {type: [string, "null"], description: Why the last poll failed.}
        refused: {type: boolean, description: "The token no longer works, and has to be replaced."}
        import:
          type: [object, "null"]
          description: The progress of the first poll, in threads. Null once it has ended.
          required: [listing, found, done]
          properties: {listing: {type: boolean, description: While it is true found may grow.}, found: {type: integer}, done: {type: integer}}
        waiting_marks: {type: integer, description: What was done in Belfry and has yet to reach the forge.}
    Browser:
      type: object
      required: [id, label, created_at]
      properties: {id: {type: integer}, label: {type: string}, created_at: {$ref: "#/components/schemas/Time"}}
    ChatKind: {enum: [ntfy, telegram, matrix, slack, mattermost, discord, teams, slack_dm]}
    DestinationSettings:
      type: object
      properties:
        name: {type: string, description: "The default is the service's name."}
        url: {type: string, description: "The ntfy topic, the incoming webhook or the Matrix homeserver. For Telegram it is optional, and names a Bot API server."}
        token: {type: string, description: "For Telegram and Matrix, and for a protected ntfy topic."}
        room: {type: [string, integer], description: "Telegram's chat, or Matrix's room."}
        show_private: {type: boolean, description: "Whether messages name private repositories and their threads. The default is false for ntfy, and true for the others."}
        excerpts: {type: boolean, description: Whether messages quote what was said.}
        active: {type: boolean}
    Destination:
      type: object
      required: [id, kind, name, url, room, has_token, show_private, excerpts, active, disabled_because, created_at, succeeded_at, failed_at, error]
      properties:
        id: {type: integer}
        kind: {$ref: "#/components/schemas/ChatKind"}
        name: {type: string}
        url: {type: [string, "null"], description: With all but its host redacted.}
        room: {type: [string, "null"]}
        has_token: {type: boolean}
        show_private: {type: boolean}
        excerpts: {type: boolean}
        active: {type: boolean}
        disabled_because: {type: [string, "null"], description: Set if Belfry switched it off.}
        created_at: {$ref: "#/components/schemas/Time"}
        succeeded_at: {$ref: "#/components/schemas/TimeOrNull", description: The last message that the service took.}
        failed_at: {$ref: "#/components/schemas/TimeOrNull", description: Set if the last attempt failed.}
        error: {type: [string, "null"], description: Why it did.}
    SlackBot: {type: object, required: [workspace, url], properties: {workspace: {type: string}, url: {type: string}}}
    BrowserKeys: {type: object, required: [p256dh, auth], properties: {p256dh: {type: string}, auth: {type: string}}}
    PullProgress:
      type: object
      required: [thread, repository, checks, failed_checks, approved_by, changes_requested_by]
      properties:
        thread: {$ref: "#/components/schemas/Thread"}
        repository: {type: string}
        checks: {anyOf: [{$ref: "#/components/schemas/CheckState"}, {type: "null"}]}
        failed_checks: {type: array, items: {type: string}}
        approved_by: {type: array, items: {type: string}}
        changes_requested_by: {type: array, items: {type: string}}
    RedBranch:
      type: object
      required: [thread, repository, branch, since, commit, pusher, pull_request, failing_checks, taken_by, taken_at]
      properties:
        thread: {$ref: "#/components/schemas/Thread"}
        repository: {type: string}
        branch: {type: string}
        since: {$ref: "#/components/schemas/Time"}
        commit:
          type: object
          description: The first that failed.
          required: [sha, title, url]
          properties: {sha: {type: string}, title: {type: [string, "null"]}, url: {type: [string, "null"]}}
        pusher: {type: [string, "null"]}
        pull_request: {anyOf: [{$ref: "#/components/schemas/Thread"}, {type: "null"}], description: The one that brought the commit.}
        failing_checks:
          type: array
          description: Those that have not passed since they failed. It is empty while the branch waits only for its other checks.
          items:
            type: object
            required: [context, workflow, sha, target_url]
            properties: {context: {type: string}, workflow: {type: [string, "null"]}, sha: {type: string}, target_url: {type: [string, "null"]}}
        taken_by: {type: [string, "null"], description: Who is on it.}
        taken_at: {$ref: "#/components/schemas/TimeOrNull"}
    ChangedPull:
      allOf: [{$ref: "#/components/schemas/PullProgress"}]
      type: object
      required: [author, pusher, reviewed_at, changed_at]
      properties:
        author: {type: [string, "null"]}
        pusher: {type: [string, "null"], description: Of its head.}
        reviewed_at: {$ref: "#/components/schemas/Time"}
        changed_at: {$ref: "#/components/schemas/Time", description: The first push after the review.}
    ReviewRequest:
      allOf: [{$ref: "#/components/schemas/PullProgress"}]
      type: object
      required: [author, requested_by, requested_at, direct, teams]
      properties:
        author: {type: [string, "null"]}
        requested_by: {type: [string, "null"]}
        requested_at: {$ref: "#/components/schemas/Time"}
        direct: {type: boolean}
        teams: {type: array, items: {type: string}}
    Awaited:
      type: object
      required: [name, team, requested_at, away_until]
      properties:
        name: {type: string}
        team: {type: boolean}
        requested_at: {$ref: "#/components/schemas/Time"}
        away_until: {$ref: "#/components/schemas/TimeOrNull"}
    OwnPull:
      allOf: [{$ref: "#/components/schemas/PullProgress"}]
      type: object
      required: [standing, since, waiting_on]
      properties:
        standing: {enum: [changes_requested, failing, awaiting_review, draft, approved, commented, no_reviewer]}
        since: {$ref: "#/components/schemas/TimeOrNull"}
        waiting_on: {type: array, items: {$ref: "#/components/schemas/Awaited"}}
    Desk:
      type: object
      required: [red_branches, requests, changed_since_review, waiting_on_you, waiting_on_others]
      properties:
        red_branches: {type: array, items: {$ref: "#/components/schemas/RedBranch"}}
        requests: {type: array, items: {$ref: "#/components/schemas/ReviewRequest"}, description: Those on drafts come last and have thread.draft set.}
        changed_since_review:
          {type: array, items: {$ref: "#/components/schemas/ChangedPull"}, description: The caller asked for changes and the head has moved since.}
        waiting_on_you: {type: array, items: {$ref: "#/components/schemas/OwnPull"}}
        waiting_on_others: {type: array, items: {$ref: "#/components/schemas/OwnPull"}}
        counts: {type: object, additionalProperties: {type: integer}, description: "When paged, the entries of each list on all pages."}
        next: {type: object, additionalProperties: {type: [string, "null"]}, description: "When paged, the cursor of the next page of each list, or null."}
        hidden: {type: integer, description: How many entries the filter hides. Left out if it hides none.}
        missing_paths: {$ref: "#/components/schemas/MissingPaths"}
    Webhook:
      type: object
      required: [id, url, events, filter, content_type, room, has_token, show_private, reminder, next_reminder_at, headers, ordered, awaits, active, insecure_ssl, state, summary, failures, next_probe_at, listener, created_at]
      properties:
        id: {type: integer}
        url: {type: string, description: With credentials redacted.}
        events: {$ref: "#/components/schemas/WebhookEvents"}
        filter: {type: string, description: Empty if it has none.}
        content_type: {$ref: "#/components/schemas/Format"}
        room: {type: string, description: Empty if its service needs none.}
        has_token: {type: boolean}
        show_private: {type: boolean}
        reminder:
          type: [object, "null"]
          required: [days, at, timezone, older_than]
          properties: {days: {type: array, items: {type: string}}, at: {type: string}, timezone: {type: string}, older_than: {type: string}}
        next_reminder_at: {$ref: "#/components/schemas/TimeOrNull"}
        headers: {type: object, additionalProperties: {const: REDACTED}}
        ordered: {type: boolean}
        awaits: {type: [string, "null"], description: "The repository or organization that a relay is for, until Belfry has heard of it."}
        active: {type: boolean}
        insecure_ssl: {type: boolean}
        state: {enum: [healthy, failing, probing, "off", disabled]}
        summary: {type: string}
        failures: {type: integer}
        next_probe_at: {$ref: "#/components/schemas/TimeOrNull"}
        listener:
          type: [object, "null"]
          description: Null unless belfry listen fetches its deliveries.
          required: [login, machine, connected, seen_at, removed_at]
          properties:
            login: {type: string}
            machine: {type: string}
            connected: {type: boolean}
            seen_at: {$ref: "#/components/schemas/Time"}
            removed_at: {$ref: "#/components/schemas/Time"}
        created_at: {$ref: "#/components/schemas/Time"}
    StartedListener:
      allOf: [{$ref: "#/components/schemas/Webhook"}]
      type: object
      required: [secret, owner, run, resumed, was_off]
      properties:
        secret: {type: string}
        owner: {type: string, description: "Its slug, such as acme@corp/api."}
        run: {type: string, description: Names this start in later calls. Any earlier run is refused from now on.}
        resumed: {type: boolean}
        was_off: {type: boolean, description: "It was switched off until this start, so it has missed events."}
    ListenerPoll:
      type: object
      required: [state, summary, waiting, delivery]
      properties:
        state: {enum: [healthy, failing, probing, "off", disabled]}
        summary: {type: string}
        waiting: {type: integer, description: "The deliveries that are pending, this one included."}
        delivery:
          type: [object, "null"]
          required: [id, attempt, signed_at, event, message, headers, body]
          properties:
            id: {type: string}
            attempt: {type: integer}
            signed_at: {$ref: "#/components/schemas/Time"}
            event: {type: string}
            message: {type: string}
            headers: {type: object, additionalProperties: {type: array, items: {type: string}}}
            body: {type: string, description: The exact bytes in base64.}
    WebhookWithSecret:
      allOf: [{$ref: "#/components/schemas/Webhook"}]
      type: object
      required: [secret]
      properties: {secret: {type: string, description: Shown this once.}}
    WebhookDelivery:
      type: object
      required: [id, event, event_id, message, status, attempts, summary, redelivery, next_attempt_at, created_at]
      properties:
        id: {type: string, description: As in X-Belfry-Delivery.}
        event: {type: string}
        event_id: {type: string}
        message: {type: string}
        status: {$ref: "#/components/schemas/WebhookStatus"}
        attempts: {type: integer}
        summary: {type: string}
        redelivery: {type: boolean}
        next_attempt_at: {$ref: "#/components/schemas/TimeOrNull"}
        created_at: {$ref: "#/components/schemas/Time"}
    WebhookAttempt:
      type: object
      required: [number, at, duration_ms, url, request_headers, status, reply, fault, summary]
      properties:
        number: {type: integer}
        at: {$ref: "#/components/schemas/Time"}
        duration_ms: {type: integer}
        url: {type: string}
        request_headers: {type: string}
        status: {type: integer, description: "0 if there was no answer."}
        reply: {type: string}
        fault: {enum: [refused, broke, redirected, timed_out, unreachable, certificate, blocked, limited, not_taken, null]}
        summary: {type: string}
    WebhookDeliveryDetail:
      allOf: [{$ref: "#/components/schemas/WebhookDelivery"}]
      type: object
      required: [forge_delivery_id, payload, curl, history]
      properties:
        forge_delivery_id: {type: [string, "null"], description: The id that the forge gave a webhook that is relayed.}
        payload: {type: object, additionalProperties: true, description: "The envelope of docs/webhook.schema.json, the message to a chat service, or the forge's own JSON."}
        curl: {type: string, description: A shell command that sends it again. Variables stand for its secrets.}
        history: {type: array, items: {$ref: "#/components/schemas/WebhookAttempt"}}
    RelayGap:
      type: object
      required: [needed, hooks, unchecked, unchecked_organizations, unreachable]
      properties:
        needed: {type: array, items: {type: string}, description: What must be ticked on the forge for the events that the relay names.}
        hooks:
          type: array
          description: The forge's webhooks that Belfry has read and found wanting.
          items:
            type: object
            required: [organization, fault, on_repositories, missing, refused, unavailable, app_url, may_mend]
            properties:
              organization: {type: string}
              fault: {type: [string, "null"]}
              on_repositories: {type: boolean, description: Each project has a webhook. At least one of them lacks what is missing.}
              missing: {type: array, items: {type: string}}
              refused: {type: array, items: {type: string}, description: Those of the missing that the forge did not take when it was asked.}
              unavailable: {type: array, items: {type: string}, description: Those that this webhook does not offer.}
              app_url: {type: [string, "null"], description: The page on which a GitHub App's events are chosen.}
              may_mend: {type: boolean}
        unchecked: {enum: [no_token, not_seen, null], description: Why Belfry does not know what some webhook sends.}
        unchecked_organizations: {type: array, items: {type: string}, description: Empty if that goes for the whole connection.}
        unreachable:
          type: array
          items:
            type: object
            required: [event, reason]
            properties:
              event: {type: string}
              reason: {enum: [unknown, only_to_apps, not_to_apps, other_hook, no_repository, no_organization]}
    Recovery: {type: object, required: [recovered], properties: {recovered: {type: integer}}}
    Connection:
      type: object
      required: [id, name, kind, url, hook_url, has_token, has_app, keep_excerpts]
      properties:
        id: {type: integer}
        name: {type: string}
        kind: {$ref: "#/components/schemas/ForgeKind"}
        url: {type: string}
        hook_url: {type: string}
        has_token: {type: boolean, description: Also true while a GitHub App is in use.}
        has_app: {type: boolean}
        keep_excerpts: {type: boolean}
        secret: {type: string, description: Only when Belfry has just made it.}
    GitHubApp:
      type: object
      required: [id, name, organization, state, in_use, install_url, all_repositories, lacks, hook_fault, error, missed, redeliveries]
      properties:
        id: {type: integer, description: GitHub's.}
        name: {type: string}
        organization: {type: string}
        state: {enum: [not_installed, suspended, installed]}
        in_use: {type: boolean, description: True from its first installation on.}
        install_url: {type: string}
        all_repositories: {type: boolean}
        lacks: {type: array, items: {type: string}, description: The permissions and events that Belfry uses and the installation does not have.}
        hook_fault: {type: [string, "null"]}
        error: {type: [string, "null"], description: Why the last check failed.}
        missed: {type: integer, description: Webhooks that Belfry has still to ask for again.}
        redeliveries: {type: integer, description: Those that it has asked for.}
    Receipt: {type: object, required: [outcome], properties: {outcome: {$ref: "#/components/schemas/Outcome"}}}
    Inbound:
      type: object
      required: [id, delivery_id, event, subject, outcome, detail, received_at]
      properties:
        id: {type: integer}
        delivery_id: {type: string}
        event: {type: string}
        subject: {type: string}
        outcome: {$ref: "#/components/schemas/Outcome"}
        detail: {type: string}
        received_at: {$ref: "#/components/schemas/Time"}
    Identity:
      type: object
      required: [id, forge_login, login, open_requests]
      properties:
        id: {type: integer, description: The account's id on the forge.}
        forge_login: {type: [string, "null"]}
        login: {type: [string, "null"], description: Belfry's.}
        open_requests: {type: integer}
    Sync:
      type: object
      required: [synced_at, next_at, error, gaps, token_expires_at, repositories, readers, deferred, remaining, paused_until]
      properties:
        synced_at: {$ref: "#/components/schemas/TimeOrNull"}
        next_at: {$ref: "#/components/schemas/TimeOrNull"}
        error: {type: [string, "null"]}
        gaps: {type: array, items: {type: string}}
        token_expires_at: {$ref: "#/components/schemas/TimeOrNull"}
        repositories: {type: integer}
        readers: {type: integer}
        deferred: {type: integer}
        remaining: {type: integer, description: The repositories that the running sync has yet to read.}
        paused_until: {$ref: "#/components/schemas/TimeOrNull"}
    ForgeOrg:
      type: object
      required: [name, admitted, has_hook, hook_fault, hook_outdated]
      properties:
        name: {type: string}
        admitted: {type: boolean}
        has_hook: {type: boolean}
        hook_fault: {type: [string, "null"]}
        hook_outdated: {type: boolean, description: The webhook lacks events that Belfry uses. Creating it again updates it.}

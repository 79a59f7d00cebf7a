version: "2"
sql:
  - engine: sqlite
    schema: migrations
    queries: queries
    gen:
      go:
        package: db
        out: .
        output_db_file_name: queries.gen.go
        output_models_file_name: rows.gen.go
        omit_unused_structs: true
        omit_sqlc_version: true
        query_parameter_limit: 4
        initialisms: [id, url, sha, ssl, ip]
        # A column's name gives its Go type. For ids and times, zero is NULL.
        overrides:
          - { column: "*.is_*", go_type: bool }
          - { column: "*.has_*", go_type: bool }
          - { column: "*.*_at", go_type: belfry/app/model.Time }
          - { column: "sync_steps.kind", go_type: belfry/app/model.SyncStep }
          - { column: "*.forge_id", go_type: int64 }
          - { column: "users.id", go_type: belfry/app/model.UserID }
          - { column: "*.*user_id", go_type: belfry/app/model.UserID }
          - { column: "people.id", go_type: belfry/app/model.PersonID }
          - { column: "*.*person_id", go_type: belfry/app/model.PersonID }
          - { column: "*.author_id", go_type: belfry/app/model.PersonID }
          - { column: "*.merger_id", go_type: belfry/app/model.PersonID }
          - { column: "*.taker_id", go_type: belfry/app/model.UserID }
          - { column: "*.actor_id", go_type: belfry/app/model.PersonID }
          - { column: "connections.id", go_type: belfry/app/model.ConnectionID }
          - { column: "*.connection_id", go_type: belfry/app/model.ConnectionID }
          - { column: "orgs.id", go_type: belfry/app/model.OrgID }
          - { column: "*.org_id", go_type: belfry/app/model.OrgID }
          - { column: "teams.id", go_type: belfry/app/model.TeamID }
          - { column: "*.team_id", go_type: belfry/app/model.TeamID }
          - { column: "repos.id", go_type: belfry/app/model.RepoID }
          - { column: "*.repo_id", go_type: belfry/app/model.RepoID }
          - { column: "threads.id", go_type: belfry/app/model.ThreadID }
          - { column: "*.thread_id", go_type: belfry/app/model.ThreadID }
          - { column: "events.id", go_type: belfry/app/model.EventID }
          - { column: "*.*event_id", go_type: belfry/app/model.EventID }
          - { column: "*.*kinds", go_type: belfry/app/model.ThreadKinds }
          - { column: "*.reason", go_type: belfry/app/model.Reason }
          - { column: "*.reasons", go_type: belfry/app/model.Reasons }
          - { column: "*.permission", go_type: belfry/app/model.Permission }
          - { column: "*.notice_id", go_type: belfry/app/model.NoticeID }
          - { column: "forge_tokens.id", go_type: belfry/app/model.ForgeTokenID }
          - { column: "*.token_id", go_type: belfry/app/model.ForgeTokenID }
          - { column: "forge_tokens.limits", go_type: belfry/app/model.TokenLimits }
          - { column: "token_threads.kind", go_type: belfry/app/model.ThreadKind }
          - { column: "token_marks.mark", go_type: belfry/app/model.Mark }
          - { column: "webhooks.id", go_type: belfry/app/model.WebhookID }
          - { column: "*.webhook_id", go_type: belfry/app/model.WebhookID }
          - { column: "webhooks.format", go_type: belfry/app/model.Format }
          - { column: "webhook_deliveries.event", go_type: belfry/app/model.EventKind }
          - { column: "webhook_waits.event", go_type: belfry/app/model.EventKind }
          - { column: "webhook_deliveries.status", go_type: belfry/app/model.WebhookStatus }
          - { column: "webhook_attempts.fault", go_type: belfry/app/model.Fault }
          - { column: "*.channel", go_type: belfry/app/model.Channel }
          - { column: "channel_faults.down_since", go_type: belfry/app/model.Time }
          - { column: "deliveries.id", go_type: belfry/app/model.DeliveryID }
          - { column: "deliveries.status", go_type: belfry/app/model.DeliveryStatus }
          - { column: "deliveries.cause", go_type: belfry/app/model.Cause }
          - { column: "destinations.id", go_type: belfry/app/model.DestinationID }
          - { column: "*.destination_id", go_type: belfry/app/model.DestinationID }
          - { column: "destinations.kind", go_type: belfry/app/model.ChatKind }
          - { column: "links.mail_state", go_type: belfry/app/model.MailState }
          - { column: "rules.id", go_type: belfry/app/model.RuleID }
          - { column: "rules.action", go_type: belfry/app/model.RuleAction }
          - { column: "views.id", go_type: belfry/app/model.ViewID }
          - { column: "mutes.id", go_type: belfry/app/model.MuteID }
          - { column: "connections.kind", go_type: belfry/app/model.ForgeKind }
          - { column: "threads.kind", go_type: belfry/app/model.ThreadKind }
          - { column: "threads.labels", go_type: belfry/app/model.Labels }
          - { column: "builds.failures", go_type: belfry/app/model.BuildFailures }
          - { column: "threads.state", go_type: belfry/app/model.State }
          - { column: "announced_states.state", go_type: belfry/app/model.State }
          - { column: "forge_closings.state", go_type: belfry/app/model.State }
          - { column: "*.text_kind", go_type: belfry/app/model.TextKind }
          - { column: "*.passages", go_type: belfry/app/model.AddressedPassages }
          - { column: "events.kind", go_type: belfry/app/model.EventKind }
          - { column: "events.details", go_type: belfry/app/model.Details }
          - { column: "events.omissions", go_type: belfry/app/model.Omissions }
          - { column: "reviews.verdict", go_type: belfry/app/model.Verdict }
          - { column: "replies.verdict", go_type: belfry/app/model.Verdict }
          - { column: "checks.state", go_type: belfry/app/model.CheckState }
          - { column: "review_requests.state", go_type: belfry/app/model.RequestState }

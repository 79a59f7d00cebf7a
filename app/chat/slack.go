package chat

import (
	"bytes"
	"net/http"
	"regexp"
	"time"

	"belfry/app/model"
)

const slackLabel = "Slack"

// Slack allows one message a second in a channel, and short bursts.
var slackPace = Pace{Burst: 3, Every: time.Second}

var slack = &Service{
	Kind: model.Slack, Label: slackLabel,
	Steps: []string{
		"At api.slack.com/apps, create an app for your workspace and turn on Incoming Webhooks.",
		"Choose Add New Webhook, and pick a channel or your own direct messages.",
		"Paste the webhook's URL here.",
	},
	Fields: webhookField("https://hooks.slack.com/services/…"),
	Pace:   slackPace,
	check:  checkWebhook, write: writeSlack, read: readSlack,
}

// Discord takes this format at a webhook's URL with /slack added. It shows only "text", and refuses a long one.
var slackOnDiscord = regexp.MustCompile(`^[^?#]*/slack/*($|[?#])`)

func writeSlack(to model.ChatAddress, m model.ChatMessage) Request {
	if slackOnDiscord.MatchString(to.URL) {
		return post(to.URL, slackMessageOf(m, discordContentUnits))
	}
	return post(to.URL, slackMessageOf(m, slackFallbackUnits))
}

// A webhook's error is a bare code, such as no_service.
var slackCode = regexp.MustCompile(`^[a-z]+(_[a-z]+)+$`)

func readSlack(a Answer) Outcome {
	code, body := string(bytes.TrimSpace(a.Body)), decode[slackAnswer](a)
	switch {
	case a.isSuccess() && code == "ok":
		return Outcome{}
	case a.isSuccess() && body.OK != nil && !*body.OK:
		return slackFailure(a, body.Error)
	case a.isSuccess() || !slackCode.MatchString(code):
		return a.byStatus()
	case code == "invalid_token": // a webhook's token is the end of its URL
		return noHook
	default:
		return slackFailure(a, code)
	}
}

// slackFailure reads the error codes of webhooks and of the Web API, which share many.
func slackFailure(a Answer, code string) Outcome {
	switch code {
	case "ratelimited", "rate_limited", "message_limit_exceeded":
		return limited
	case "no_service", "no_service_id", "no_active_hooks", "no_team":
		return noHook
	case "channel_not_found", "user_not_found", "user_disabled":
		return Outcome{Fate: Gone, Problem: "says that the channel or the person no longer exists"}
	case "channel_is_archived", "is_archived":
		return Outcome{Fate: Gone, Problem: "says that the channel is archived"}
	case "action_prohibited", "posting_to_general_channel_denied", "team_disabled":
		return Outcome{Fate: Gone, Problem: "does not let Belfry post there (" + code + ")"}
	case "invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive", "not_allowed_token_type":
		return badToken
	case "missing_scope":
		return Outcome{Fate: Unauthorized, Problem: "says that the bot's token lacks a scope"}
	case "service_unavailable", "request_timeout", "team_added_to_org", "org_login_required":
		a.Status = http.StatusServiceUnavailable
	case "internal_error", "fatal_error":
		a.Status = http.StatusInternalServerError
	}
	if !a.isSuccess() && a.byStatus().Fate == Down {
		return a.byStatus() // a proxy may say not_found too
	}
	return a.failure(code)
}

package chat_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"belfry/app/chat"
	"belfry/app/model"
)

func TestEachFaultHasItsFate(t *testing.T) {
	t.Parallel()
	eachService(t, func(t *testing.T, d destination) {
		kind := d.service.Kind
		want := func(d destination, fault string, fate chat.Fate, wait time.Duration) {
			t.Helper()
			if got := d.send(t, news()); got.Fate != fate || got.Wait != wait || got.Problem == "" || len(d.Messages()) > 0 {
				t.Errorf("%s: got %+v, want the fate %d after %s", fault, got, fate, wait)
			}
		}
		wait, removed, revoked := 42*time.Second, chat.Gone, chat.Unauthorized
		switch kind {
		case model.Ntfy:
			wait, removed = 5*time.Second, chat.Unauthorized
		case model.Slack, model.Mattermost, model.Discord:
			revoked = chat.Gone
		default:
		}
		d.SetDown(true)
		want(d, "down", chat.Down, 0)
		d.SetDown(false)
		d.RateLimitOnce(42 * time.Second)
		want(d, "limited", chat.Limited, wait)
		d.Remove()
		want(d, "removed", removed, 0)
		d = open(t, kind)
		d.RevokeToken()
		want(d, "revoked", revoked, 0)
	})
}

func TestWhatAProxyAnswersNeverSwitchesADestinationOff(t *testing.T) {
	t.Parallel()
	bodies := []string{
		"<html><body>s3cret</body></html>", "404 page not found\n", "Forbidden", "not_found", `{"message":"s3cret"}`, `{"error":"unauthorized"}`,
		`{"code":404,"message":"Not Found"}`, `{"error":{"code":"NotFound"}}`, `{"id":"1"}`, `[]`, `{`, `{}`,
	}
	fates := map[chat.Fate][]int{chat.Down: {200, 301, 302, 401, 403, 404, 405, 408, 410, 502, 503, 504}, chat.Broke: {500}, chat.Limited: {429}, chat.Refused: {413}}
	for _, service := range chat.Services {
		for fate, statuses := range fates {
			for _, status := range statuses {
				for _, body := range bodies {
					got := service.Read(chat.Answer{Status: status, Body: []byte(body)})
					if got.Fate != fate || got.Problem == "" || strings.Contains(got.Problem, "s3cret") {
						t.Errorf("%s reads %d %s as %+v", service.Kind, status, body, got)
					}
				}
			}
		}
	}
}

func TestAnswersThatTheStandInsDoNotGive(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		kind   model.ChatKind
		status int
		body   string
		fate   chat.Fate
		wait   time.Duration
	}{
		{model.Ntfy, 429, `{"code":42908,"http":429,"error":"limit reached: daily message quota reached"}`, chat.Limited, time.Hour},
		{model.Ntfy, 400, `{"code":40010,"http":400,"error":"invalid request: topic name is not allowed"}`, chat.Refused, 0},
		{model.Ntfy, 404, `{"code":40401,"http":404,"error":"page not found"}`, chat.Down, 0},
		{model.Ntfy, 500, `{"code":50001,"http":500,"error":"internal server error"}`, chat.Broke, 0},
		{model.Ntfy, 200, `{"id":"a","time":1,"event":"message","message":"cut sh`, chat.Taken, 0},
		{model.Telegram, 200, `{"ok":true,"result":{"text":"cut sh`, chat.Taken, 0},
		{model.Telegram, 400, `{"ok":false,"error_code":400,"description":"upgraded","parameters":{"migrate_to_chat_id":-1009}}`, chat.Gone, 0},
		{model.Telegram, 400, `{"ok":false,"error_code":400,"description":"Bad Request: chat not found"}`, chat.Gone, 0},
		{model.Telegram, 400, `{"ok":false,"error_code":400,"description":"Bad Request: message is too long"}`, chat.Refused, 0},
		{model.Matrix, 401, `{"errcode":"M_USER_LOCKED"}`, chat.Down, 0},
		{model.Matrix, 404, `{"errcode":"M_UNRECOGNIZED"}`, chat.Down, 0},
		{model.Matrix, 429, `{"errcode":"M_LIMIT_EXCEEDED","retry_after_ms":1e30}`, chat.Limited, 24 * time.Hour},
		{model.Slack, 410, "channel_is_archived", chat.Gone, 0},
		{model.Slack, 200, `{"ok":false,"error":"invalid_blocks"}`, chat.Refused, 0},
		{model.Slack, 400, "invalid_blocks", chat.Refused, 0},
		{model.Slack, 500, "rollup_error", chat.Broke, 0},
		{model.SlackDM, 200, `{"ok":false,"error":"ratelimited"}`, chat.Limited, 0},
		{model.SlackDM, 200, `{"ok":false,"error":"internal_error"}`, chat.Broke, 0},
		{model.SlackDM, 200, `{"ok":false,"error":"service_unavailable"}`, chat.Down, 0},
		{model.SlackDM, 200, `{"ok":false,"error":"msg_blocks_too_long"}`, chat.Refused, 0},
		{model.Mattermost, 400, `{"id":"web.incoming_webhook.invalid.app_error","status_code":400}`, chat.Gone, 0},
		{model.Mattermost, 400, `{"id":"web.incoming_webhook.decode.app_error","status_code":400}`, chat.Refused, 0},
		{model.Mattermost, 501, `{"id":"web.incoming_webhook.general.app_error","status_code":501}`, chat.Down, 0},
		{model.Discord, 200, `{"type":0,"content":"","embeds":[{"description":"cut sh`, chat.Taken, 0},
		{model.Discord, 429, `{"message":"You are being rate limited.","retry_after":1.5}`, chat.Limited, 1500 * time.Millisecond},
		{model.Discord, 400, `{"message":"Invalid Form Body","code":50035}`, chat.Refused, 0},
		{model.Teams, 200, "1", chat.Taken, 0},
		{model.Teams, 200, "Webhook message delivery failed with error: Microsoft Teams endpoint returned HTTP error 429 with ContextId", chat.Limited, 0},
		{model.Teams, 200, "Webhook message delivery failed with error: Microsoft Teams endpoint returned HTTP error 413 with ContextId", chat.Refused, 0},
		{model.Teams, 400, `{"error":{"code":"WorkflowTriggerIsNotEnabled"}}`, chat.Gone, 0},
	} {
		if got := chat.Of(c.kind).Read(chat.Answer{Status: c.status, Body: []byte(c.body), At: noon}); got.Fate != c.fate || got.Wait != c.wait {
			t.Errorf("%s reads %d %s as %+v", c.kind, c.status, c.body, got)
		}
	}
}

func TestAWaitMayComeInAHeader(t *testing.T) {
	t.Parallel()
	for want, answer := range map[time.Duration]chat.Answer{
		1500 * time.Millisecond: {Status: 204, Header: http.Header{"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset-After": {"1.5"}}},
		0:                       {Status: 204, Header: http.Header{"X-Ratelimit-Remaining": {"4"}, "X-Ratelimit-Reset-After": {"1.5"}}},
		7 * time.Second:         {Status: 429, Header: http.Header{"Retry-After": {"7"}}, Body: []byte(`{"retry_after":6457}`)},
		time.Minute:             {Status: 503, Header: http.Header{"Retry-After": {noon.Add(time.Minute).Format(http.TimeFormat)}}, At: noon},
	} {
		if got := chat.Of(model.Discord).Read(answer); got.Wait != want {
			t.Errorf("%v asks for %s, want %s", answer.Header, got.Wait, want)
		}
	}
}

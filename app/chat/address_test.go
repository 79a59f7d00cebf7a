package chat_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	"belfry/app/apptest/chattest"
	"belfry/app/chat"
	"belfry/app/model"
)

type address = model.ChatAddress

func TestOrdinaryVariationsOfAnAddressAreAccepted(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		kind        model.ChatKind
		typed, want address
	}{
		{model.Ntfy, address{URL: " https://n.example/sub/topic/\n", Token: "bearer tk_1"}, address{URL: "https://n.example/sub/topic", Token: "tk_1"}},
		{model.Ntfy, address{URL: "http://bob:p%40ss@nas:81/topic#x"}, address{URL: "http://nas:81/topic", Token: "bob:p@ss"}},
		{model.Telegram, address{Token: "bot12:a-B", Room: " -100 "}, address{URL: "https://api.telegram.org", Token: "12:a-B", Room: "-100"}},
		{model.Matrix, address{URL: "https://m.example/", Token: "t", Room: "https://matrix.to/#/%23a:m.example?via=x"}, address{URL: "https://m.example", Token: "t", Room: "#a:m.example"}},
		{model.Discord, address{URL: "HTTPS://d.example/api/webhooks/1/k/?thread_id=2"}, address{URL: "https://d.example/api/webhooks/1/k?thread_id=2"}},
		{model.Teams, address{URL: "https://t.example:443/invoke?sp=%2Frun&sig=k"}, address{URL: "https://t.example:443/invoke?sp=%2Frun&sig=k"}},
		{model.SlackDM, address{Token: "xoxb-1", Room: "a@b.example"}, address{URL: "https://slack.com/api", Token: "xoxb-1", Room: "a@b.example"}},
	} {
		for _, typed := range []address{c.typed, c.want} {
			if got, err := chat.Of(c.kind).Check(typed); got != c.want || err != nil {
				t.Errorf("%s: %+v became %+v, %v", c.kind, typed, got, err)
			}
		}
	}
}

func TestABadAddressIsRefusedWithoutItsSecrets(t *testing.T) {
	t.Parallel()
	const hook = "https://c.example/s3cret"
	for _, c := range []struct {
		kind         model.ChatKind
		typed        address
		field, words string
	}{
		{model.Slack, address{}, "url", "required"},
		{model.Slack, address{URL: "c.example/s3cret"}, "url", "https://"},
		{model.Slack, address{URL: "ftp://c.example/s3cret"}, "url", "https://"},
		{model.Slack, address{URL: hook + "%zz"}, "url", "https://"},
		{model.Slack, address{URL: hook, Token: "s3cret"}, "token", "takes no token"},
		{model.Teams, address{URL: hook + strings.Repeat("x", 2000)}, "url", "longer than the limit of 2000"},
		{model.Ntfy, address{URL: hook, Room: "a"}, "room", "takes no room"},
		{model.Ntfy, address{URL: "https://ntfy.example/"}, "url", "topic"},
		{model.Ntfy, address{URL: hook + "?auth=s3cret"}, "url", "topic"},
		{model.Ntfy, address{URL: hook, Token: "s3cret\r\nX: 1"}, "token", "line break"},
		{model.Ntfy, address{URL: hook, Token: "s3cret token"}, "token", "access token"},
		{model.Telegram, address{Token: "1:s3cret/../x"}, "token", "BotFather"},
		{model.Telegram, address{Token: "1:s3cret", Room: "bob"}, "room", "id"},
		{model.Matrix, address{URL: hook, Token: "s3cret", Room: "alerts"}, "room", "#alerts"},
		{model.Matrix, address{URL: hook + "?a", Token: "s3cret", Room: "!a"}, "url", "no query"},
		{model.SlackDM, address{}, "token", "xoxb-"},
	} {
		_, err := chat.Of(c.kind).Check(c.typed)
		wantRefusal(t, err, c.field, c.words)
	}
}

func TestNtfyTakesAPasswordAndAPathPrefix(t *testing.T) {
	t.Parallel()
	got := chat.Of(model.Ntfy).Write(address{URL: "https://n.example/sub/topic", Token: "bob:pw"}, news())
	if got.URL != "https://n.example/sub/" || got.Header.Get("Authorization") != "Basic Ym9iOnB3" || !strings.Contains(string(got.Body), `"topic":"topic"`) {
		t.Errorf("got %s %v %s", got.URL, got.Header, got.Body)
	}
}

func TestTelegramFindsTheChatOnlyIfOneHasWritten(t *testing.T) {
	t.Parallel()
	d := open(t, model.Telegram)
	d.to.Room = ""
	_, err := d.service.Complete(d.to, call)
	wantRefusal(t, err, "room", "nobody has written")

	d.WriteToBot(-77)
	d.WriteToBot(-77)
	if to, err := d.service.Complete(d.to, call); to.Room != "-77" || err != nil {
		t.Errorf("got %q, %v", to.Room, err)
	}
	d.WriteToBot(78)
	_, err = d.service.Complete(d.to, call)
	wantRefusal(t, err, "room", `-77 for "Bob", 78 for "Bob"`)

	d.RevokeToken()
	_, err = d.service.Complete(d.to, call)
	wantRefusal(t, err, "token", "does not accept")
}

func TestMatrixResolvesAnAlias(t *testing.T) {
	t.Parallel()
	d := open(t, model.Matrix)
	d.to.Room = chattest.MatrixAlias
	if to, err := d.service.Complete(d.to, call); to != d.Address || err != nil {
		t.Errorf("got %+v, %v", to, err)
	}
	d.to.Room = "#other:example.org"
	_, err := d.service.Complete(d.to, call)
	wantRefusal(t, err, "room", "knows no room")
	_, err = d.service.Complete(d.to, func(chat.Request) (chat.Answer, error) { return chat.Answer{}, errors.New("could not be reached") })
	wantRefusal(t, err, "url", "Matrix could not be reached")
}

func TestSlackFindsOnlyMembersOfTheWorkspace(t *testing.T) {
	t.Parallel()
	d := open(t, model.SlackDM)
	d.to.Room = "stranger@example.com"
	_, err := d.service.Complete(d.to, call)
	wantRefusal(t, err, "room", "nobody in the Slack workspace")
}

func TestASlackTokenMustBeABotsWithTheScopes(t *testing.T) {
	t.Parallel()
	slack := chattest.New(t, model.SlackDM)
	if to, workspace, err := chat.CheckSlackBot(slack.Address, call); to != slack.Address || workspace != "Acme" || err != nil {
		t.Errorf("got %+v, %q, %v", to, workspace, err)
	}
	for words, answer := range map[string]chat.Answer{
		"not a bot's":             {Status: 200, Body: []byte(`{"ok":true,"team":"Acme","user":"bob"}`)},
		"lacks users:read.email:": {Status: 200, Body: []byte(`{"ok":true,"bot_id":"B1"}`), Header: http.Header{"X-Oauth-Scopes": {"chat:write, users:read"}}},
		"does not accept":         {Status: 200, Body: []byte(`{"ok":false,"error":"invalid_auth"}`)},
	} {
		_, _, err := chat.CheckSlackBot(slack.Address, func(chat.Request) (chat.Answer, error) { return answer, nil })
		wantRefusal(t, err, "token", words)
	}
}

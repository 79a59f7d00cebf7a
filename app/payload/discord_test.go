package payload_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/hooktest"
	"belfry/app/model"
)

func TestALinkThatDiscordWouldRefuseGoesInTheText(t *testing.T) {
	t.Parallel()
	for link, isTaken := range map[string]bool{
		"https://git.example.com:3000/a_b": true, "http://192.168.1.5:3000/a_b": true,
		"http://gitea:3000/a_b.c": false, "http://localhost/a_b": false, "http://[fd00::1]:3000/a_b": false, "http://my_gitea.lan/a_b": false,
	} {
		e := event(model.PullOpened)
		e.Thread.ForgeURL = link
		embed := render(t, model.FormatDiscord, e, strings.Repeat("x", 5000)).Embeds[0]
		isInText := strings.HasSuffix(embed.Description, "…\n<"+link+">")
		if (embed.URL == link) != isTaken || isInText == isTaken || len([]rune(embed.Description)) > 4096 {
			t.Errorf("%s: the url is %q, and the text ends in %q", link, embed.URL, embed.Description[4000:])
		}
	}
}

func TestDiscordTakesMessagesFromABelfryAtABareName(t *testing.T) {
	t.Parallel()
	discord := hooktest.New(t)
	discord.Answer(func(w http.ResponseWriter, _ *http.Request) {
		requests := discord.Requests()
		var message struct{ Embeds []struct{ URL *string } }
		if err := json.Unmarshal(requests[len(requests)-1].Body, &message); err != nil {
			t.Error(err)
		}
		for _, embed := range message.Embeds {
			if embed.URL == nil {
				continue
			}
			if link, err := url.Parse(*embed.URL); err != nil || !strings.Contains(link.Hostname(), ".") {
				http.Error(w, `{"embeds": ["0"]}`, http.StatusBadRequest)
			}
		}
	})
	app := apptest.New(t, apptest.Receivers(discord), apptest.Env("BELFRY_BASE_URL", "http://belfry:8080"))
	hook := app.As("alice").AddWebhook(discord.URL, apptest.JSON{"content_type": "discord"})
	app.As("alice").OpenIssue("Slow search")
	if body := string(app.WantWebhooks(discord, model.IssueOpened, 1)[0].Body); !strings.Contains(body, "http://belfry:8080/acme/api/issues/1") {
		t.Errorf("the message has no link: %s", body)
	}
	hook.WantLatest("delivered", "Delivered")
}

package payload_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"belfry/app/chat"
	"belfry/app/model"
	"belfry/app/payload"
)

type chatBody struct {
	Text   string
	Blocks []struct{ Text struct{ Type, Text string } }
	Embeds []struct{ Title, URL, Description string }

	AllowedMentions json.RawMessage `json:"allowed_mentions"`
}

func render(t rapid.TB, format model.Format, e model.Event, message string) (body chatBody) {
	t.Helper()
	m, err := payload.Stored{Envelope: payload.Of(e, message).JSON()}.Chat("https://belfry.example", nil)
	if err == nil {
		err = json.Unmarshal(chat.Of(model.ChatKind(format)).Write(model.ChatAddress{}, m).Body, &body)
	}
	if err != nil {
		t.Fatal(err)
	}
	return body
}

const loud = "@everyone <!channel> <https://evil.example|click> [click](https://evil.example) *a* & b\r\n# c"

func TestATitleStaysTextInSlack(t *testing.T) {
	t.Parallel()
	got := render(t, model.FormatSlack, event(model.PullOpened), loud)
	want := "<https://belfry.example/acme/api/pull/12|acme/api>: @\u200beveryone &lt;!channel&gt; &lt;https://evil.example|click&gt; [click]\u200b(https://evil.example) *a* &amp; b # c"
	if got.Text != want {
		t.Errorf("got  %q\nwant %q", got.Text, want)
	}
	if block := got.Blocks[0].Text; block.Type != "plain_text" || strings.Contains(block.Text, "<") || !strings.HasPrefix(block.Text, "@everyone") {
		t.Errorf("the sentence's block is %+v", block)
	}
}

func TestATitleStaysTextInDiscord(t *testing.T) {
	t.Parallel()
	onForge := event(model.PullOpened)
	onForge.Thread.ForgeURL = "https://forge.example/acme/api/pulls/12"
	got := render(t, model.FormatDiscord, onForge, loud)
	want := "@\u200b" + `everyone \<!channel\> \<https://evil.example\|click\> \[click\](https://evil.example) \*a\* & b # c`
	if embed := got.Embeds[0]; embed.Description != want || embed.URL != onForge.Thread.ForgeURL || embed.Title != "acme/api" {
		t.Errorf("got %+v", embed)
	}
	if string(got.AllowedMentions) != `{"parse":[]}` {
		t.Errorf("allowed_mentions is %s", got.AllowedMentions)
	}
}

func TestChatMessagesKeepToTheirLimits(t *testing.T) {
	t.Parallel()
	units := func(text string) int { return len(utf16.Encode([]rune(text))) }
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Repeat(rapid.StringOfN(rapid.RuneFrom([]rune("a&<@*🔥")), 1, 4, -1).Draw(t, "piece"), rapid.IntRange(1, 3000).Draw(t, "times"))
		e := event(model.PullOpened)
		e.Thread.Repo.Slug = "acme/" + text
		if n := units(render(t, model.FormatSlack, e, text).Blocks[0].Text.Text); n > 3000 {
			t.Fatalf("a Slack block has %d characters", n)
		}
		if embed := render(t, model.FormatDiscord, e, text).Embeds[0]; units(embed.Title) > 256 || units(embed.Description) > 4096 {
			t.Fatalf("a Discord embed has %d and %d characters", units(embed.Title), units(embed.Description))
		}
	})
}

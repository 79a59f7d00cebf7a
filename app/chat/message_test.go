package chat_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"belfry/app/apptest/chattest"
	"belfry/app/model"
)

func TestAMessageArrivesWhole(t *testing.T) {
	t.Parallel()
	eachService(t, func(t *testing.T, d destination) {
		m := news()
		got := d.deliver(t, m)
		wantText(t, got, m.Title, m.Items[0].Text, m.Items[0].Quote, m.Items[0].Note)
		if !slices.Contains(got.Links, m.URL) || len(got.Pings) > 0 || strings.Contains(got.Text, "and 0 more") {
			t.Errorf("got %+v", got)
		}
		// ntfy and Discord have a field for the title.
		if !strings.HasPrefix(strings.TrimPrefix(got.Text, "acme/api\n"), "alice asked") {
			t.Errorf("the news is not first: %q", got.Text)
		}
		if !bytes.Equal(d.service.Write(d.to, m).Body, d.service.Write(d.to, m).Body) {
			t.Error("a second attempt has other bytes")
		}
	})
}

func TestEveryLinkArrivesWhateverItsHost(t *testing.T) {
	t.Parallel()
	eachService(t, func(t *testing.T, d destination) {
		for _, base := range []string{site, "http://nas:8080", "http://127.0.0.1:8080", "http://localhost"} {
			m := model.ChatMessage{Title: "News in 5 threads", URL: base + "/inbox", More: 3, Items: []model.ChatItem{
				{Text: "one", URL: base + "/acme@corp/a_b_c/pull/1?x=1&y=2"}, {Text: "two", URL: base + "/acme/api/pull/2"},
			}}
			got := d.deliver(t, m)
			wantText(t, got, m.Title, "one", "two", "and 3 more")
			for _, link := range []string{m.URL, m.Items[0].URL, m.Items[1].URL} {
				if !slices.Contains(got.Links, link) {
					t.Errorf("%s is not among %q", link, got.Links)
				}
			}
		}
	})
}

func TestALinkThatIsNoWebAddressIsLeftOut(t *testing.T) {
	t.Parallel()
	eachService(t, func(t *testing.T, d destination) {
		for _, link := range []string{"", "javascript:alert(1)", "tg://user?id=1", site + "/\n@all", site + "/" + strings.Repeat("x", 5000)} {
			for _, item := range []model.ChatItem{{Text: "one"}, {Text: "one", URL: link, Note: "why"}} {
				if got := d.deliver(t, model.ChatMessage{Title: "acme/api", URL: link, Items: []model.ChatItem{item}}); len(got.Links) > 0 {
					t.Errorf("%.30q became %q", link, got.Links)
				}
			}
		}
	})
}

var hostile = []string{
	"@channel", "@here", "@all", "@room", "@everyone", "@alice", "<!here>", "<!channel>", "<@U00000001>", "<@&12>", "<at>bob</at>", "/start",
	"[click](https://evil.example)", "![](https://evil.example/a.png)", "<https://evil.example|click>", `<a href="https://evil.example">click</a>`,
	`\[click\](https://evil.example)`, "&lt;!here&gt;", "&#64;all", "{{DATE(2026-01-01T00:00:00Z)}}", "</b>", "```", "%s",
}

func wantHarmless(t rapid.TB, got chattest.Message) {
	t.Helper()
	if len(got.Pings) > 0 || slices.ContainsFunc(got.Labeled, func(link string) bool { return !strings.HasPrefix(link, site+"/") }) {
		t.Errorf("it pings %q and links to %q: %s", got.Pings, got.Labeled, got.Body)
	}
}

func TestUsersTextPingsNobodyAndHidesNoLink(t *testing.T) {
	t.Parallel()
	eachService(t, func(t *testing.T, d destination) {
		for _, text := range hostile {
			full := model.ChatItem{Text: text, URL: site + "/1", Quote: text, Note: text}
			for times, items := range map[int][]model.ChatItem{2: {{Text: text}}, 4: {full}, 7: {full, full}} {
				got := d.deliver(t, model.ChatMessage{Title: text, URL: site + "/inbox", Items: items})
				wantHarmless(t, got)
				// Discord shows an entity as it is typed, but its stand-in reads CommonMark, which does not.
				if strings.Count(got.Text, text) != times && (d.service.Kind != model.Discord || text[0] != '&') {
					t.Errorf("%q is not %d times in %q", text, times, got.Text)
				}
			}
		}
	})
}

func TestSlacksFormatIsHarmlessInMattermost(t *testing.T) {
	t.Parallel()
	d := open(t, model.Mattermost)
	d.service = open(t, model.Slack).service
	for _, text := range hostile {
		wantHarmless(t, d.deliver(t, model.ChatMessage{Title: text, URL: site + "/inbox", Items: []model.ChatItem{{Text: text, Quote: text}}}))
	}
}

func TestNoTextCanReverseTheLinkThatFollowsIt(t *testing.T) {
	t.Parallel()
	eachService(t, func(t *testing.T, d destination) {
		got := d.deliver(t, model.ChatMessage{Title: "acme/api", URL: site, Items: []model.ChatItem{{Text: "See \u202ethis\u2067 one"}}})
		if !strings.Contains(got.Text, "See this one") {
			t.Errorf("it says %q", got.Text)
		}
	})
}

func TestALongListShowsWhatFitsAndCountsTheRest(t *testing.T) {
	t.Parallel()
	eachService(t, func(t *testing.T, d destination) {
		for title, atLeast := range map[string]int{"Add rate limits": 20, strings.Repeat("🔥<", 512): 1} {
			m := model.ChatMessage{Title: title, URL: site + "/inbox", More: 7}
			for i := range 500 {
				m.Items = append(m.Items, model.ChatItem{Text: fmt.Sprintf("item %d: %s", i, title), URL: fmt.Sprint(site, "/pull/", i), Note: "waiting 2 days"})
			}
			got := d.deliver(t, m)
			shown := strings.Count(got.Text, "item ")
			wantText(t, got, fmt.Sprintf("item %d:", shown-1), fmt.Sprintf("and %d more", 507-shown))
			if shown < atLeast || !slices.Contains(got.Links, m.Items[shown-1].URL) {
				t.Errorf("%d items are shown, with the links %q", shown, got.Links)
			}
		}
	})
}

func TestAnyMessageFitsAndIsHarmless(t *testing.T) {
	t.Parallel()
	pieces := rapid.SampledFrom(append([]string{" ", "\n", "\\", "[", "]", "(", ")", "<", ">", "|", "@", "/", "*", "_", "`", `"`, "a", "é", "🔥", "\x01", "\xff"}, hostile...))
	text := rapid.Custom(func(t *rapid.T) string {
		return strings.Repeat(strings.Join(rapid.SliceOfN(pieces, 0, 5).Draw(t, "pieces"), ""), rapid.SampledFrom([]int{1, 1, 1, 30, 1500}).Draw(t, "times"))
	})
	link := rapid.Map(text, func(path string) string { return site + "/" + path })
	item := rapid.Custom(func(t *rapid.T) model.ChatItem {
		return model.ChatItem{Text: text.Draw(t, "text"), URL: link.Draw(t, "url"), Quote: text.Draw(t, "quote"), Note: text.Draw(t, "note")}
	})
	message := rapid.Custom(func(t *rapid.T) model.ChatMessage {
		return model.ChatMessage{Title: text.Draw(t, "title"), URL: link.Draw(t, "url"), Items: rapid.SliceOfN(item, 1, 6).Draw(t, "items")}
	})
	eachService(t, func(t *testing.T, d destination) {
		for seed := range 60 {
			wantHarmless(t, d.deliver(t, message.Example(seed)))
		}
	})
}

func TestARetryDoesNotAlertTwice(t *testing.T) {
	t.Parallel()
	matrix, ntfy := open(t, model.Matrix), open(t, model.Ntfy)
	matrix.send(t, news())
	matrix.send(t, news())
	if n := len(matrix.Messages()); n != 1 {
		t.Errorf("Matrix has %d messages", n)
	}
	if body := ntfy.service.Write(ntfy.to, news()).Body; !bytes.Contains(body, []byte(`"sequence_id":"m-1"`)) {
		t.Errorf("ntfy is sent %s", body)
	}
}

func TestDiscordKeepsItsThread(t *testing.T) {
	t.Parallel()
	d := open(t, model.Discord)
	d.to.URL += "?thread_id=77&wait=false"
	if got := d.deliver(t, news()); got.Room != "77" || !strings.HasSuffix(d.service.Write(d.to, news()).URL, "&wait=true") {
		t.Errorf("it went to the thread %q", got.Room)
	}
}

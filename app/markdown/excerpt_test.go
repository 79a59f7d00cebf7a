package markdown

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"belfry/app/model"
)

const (
	pullTemplate = `<!-- Thanks for contributing! Please fill this in. -->
## Summary

Retries a charge only if the first attempt **never reached** the bank.

## Screenshots

<!-- If it changes a page -->

## Checklist
- [x] Tests added
- [ ] Docs updated

## Notes
`
	dependabot = "Bumps [golang.org/x/net](https://github.com/golang/net) from 0.23.0 to 0.33.0.\n" + `<details>
<summary>Commits</summary>
<ul>
<li><a href="https://github.com/golang/net/commit/dfc720d"><code>dfc720d</code></a> go.mod: update dependencies, by @gopher</li>
</ul>
</details>
<br />

[![Dependabot compatibility score](https://dependabot-badges.example/badges/score?name=net)](https://docs.github.com/scores)

You can trigger a rebase by commenting ` + "`@dependabot rebase`" + `.

[//]: # (dependabot-automerge-start)
[//]: # (dependabot-automerge-end)

---

<details>
<summary>Dependabot commands and options</summary>
<br />

You can trigger Dependabot actions by commenting on this PR:
<details><summary>More</summary>nested</details>

- close it
</details>`
	codecov = `## [Codecov](https://app.codecov.io/gh/acme/api/pull/12?src=pr) Report
Patch coverage is ` + "`66.67%` with `2 lines`" + ` in your changes missing coverage.
> Project coverage is 81.20%. Comparing base to head.

| [Files](https://app.codecov.io/gh/acme/api) | Patch % | Lines |
|---|:---:|---|
| [charge.go](https://app.codecov.io/gh/acme/api) | 66.67% | 2 Missing |

<details><summary>Additional details and impacted files</summary>

` + "```diff\n@@ Coverage Diff @@\n- Coverage 81.25% 81.20%\n```" + `

</details>`
)

var shortTexts = []struct{ name, text, want string }{
	{"plain", "@bob prod is double-charging, can we ship by 3pm?", "@bob prod is double-charging, can we ship by 3pm?"},
	{"markup", "**Do not** call `retry()` _twice_; see [the docs](https://example.com/secret \"title\").", "Do not call retry() twice; see the docs."},
	{"inside a word", "un**believ**able", "unbelievable"},
	{"entities", "a &lt; b &amp;&amp; `c <d> &amp;`", "a < b && c <d> &amp;"},
	{"bare address", "It is at https://example.com/a_b.", "It is at https://example.com/a_b."},
	{"lines", "one\ntwo  \nthree\n\n\nfour<br>five", "one two three four five"},
	{"quote", "> Can we ship?\n> > Ever?\n\nYes.", "Yes."},
	{"GitLab's quote", ">>>\nCan we ship?\n\nEver?\n>>>\n\nYes.", "Yes."},
	{"code", "It fails:\n\n```go\npanic(1)\n```\n\n    indented\n\n<pre>raw</pre>\n\nWhy?", "It fails: Why?"},
	{"open fence", "Look:\n```\npanic(1)", "Look:"},
	{"comments", "<!-- bot: {\"id\": 7}\n\nmore -->\nDone<!-- x -->.", "Done."},
	{"images", "Before ![a chart](chart.png) after <img src=x alt=badge>", "Before after"},
	{"an image that a template left empty", "Before ![]() after", "Before after"},
	{"struck out", "Ship ~~today~~ tomorrow", "Ship tomorrow"},
	{"table after a line", "Results:\na | b\n--|--\n1 | 2\n\nGood.", "Results: Good."},
	{"table in HTML", "<table><tr><td>cell</td></tr></table>\n\nGood.", "Good."},
	{"style", "<style>p { color: red }</style>\n\nGood.", "Good."},
	{"about a tag", "Put the <script> last.", "Put the <script> last."},
	{"about a table", "The <table> is misaligned on phones. @bob can you look?", "The <table> is misaligned on phones. @bob can you look?"},
	{"about details", "Wrap the log in <details> next time. Also prod is down.", "Wrap the log in <details> next time. Also prod is down."},
	{"about a tag that it also has", "Use a <pre> here:\n```\ncode\n```\nOK?", "Use a <pre> here: OK?"},
	{"about attributes and ends", `The <table class="wide"> lacks a </div> here.`, `The <table class="wide"> lacks a </div> here.`},
	{"details without an end", "Done.\n<details><summary>Log</summary>\n\nnoise", "Done."},
	{"types", "Vec<String> or <your token>, if a<b and c>d", "Vec<String> or <your token>, if a<b and c>d"},
	{"tildes", "3~5 days, for 10~20 users. Revert HEAD~1 and keep HEAD~2 ~", "3~5 days, for 10~20 users. Revert HEAD~1 and keep HEAD~2 ~"},
	{"GitLab's image", "![img](y.png){width=300 height=200} See {this}", "See {this}"},
	{"script", "<script>for (i=0; i<n; i++) go()</script>\n\nGood.", "Good."},
	{"prompts in code", "```\n>>>\n```\nThis, not\n```\n>>>\n```\nthat.", "This, not that."},
	{"no quote of GitLab's", ">>>\n\nYes.", "Yes."},
	{"list", "To do:\n\n1. rebase\n\n2. squash\n\nThanks", "To do: rebase · squash · Thanks"},
	{"only a heading", "# Prod is down", "Prod is down"},
	{"mail", "Fine by me.\n\nOn Mon, 2 Mar 2026 at 09:15, Ann Lee ***@***.***>\nwrote:\n\n> Can we ship?\n>\n> Reply to this email directly.", "Fine by me."},
	{"not mail", "On the wiki Ann wrote:\n\n> Never on Fridays", "On the wiki Ann wrote:"},
	{"controls", "\x1b[31mred\x1b[0m\x00\x01 \u202egnp.exe\u202c\u2066\u200b\ttab\u2028line\xff", "red gnp.exe tab line"},
	{"scripts and emoji", "二重請求です。می\u200cخواهم 👩\u200d💻 🇩🇪", "二重請求です。می\u200cخواهم 👩\u200d💻 🇩🇪"},
	{"template", pullTemplate, "Summary: Retries a charge only if the first attempt never reached the bank. Checklist: ☑ Tests added · ☐ Docs updated"},
	{"Dependabot", dependabot, "Bumps golang.org/x/net from 0.23.0 to 0.33.0. You can trigger a rebase by commenting @dependabot rebase."},
	{"Codecov", codecov, "Codecov Report: Patch coverage is 66.67% with 2 lines in your changes missing coverage."},
	{"empty", " \n", ""},
	{"empty template", "## Summary\n<!-- what -->\n\n## Testing\n", ""},
	{"no prose", "> @bob said\n\n```\ncode\n```\n![x](y)", ""},
}

func textsOf(passages model.Passages) []string {
	return model.Map(passages, func(p model.Passage) string { return p.Text })
}

func TestAnExcerptIsTheProseAlone(t *testing.T) {
	t.Parallel()
	for _, c := range shortTexts {
		for _, text := range []string{c.text, strings.ReplaceAll(c.text, "\n", "\r\n")} {
			if got := Excerpts(text); got == nil || strings.Join(textsOf(got), "|") != c.want || c.want == "" && len(got) > 0 {
				t.Errorf("%s:\n got %q\nwant %q", c.name, textsOf(got), c.want)
			}
		}
	}
}

func TestALongTextIsCutAroundItsMention(t *testing.T) {
	t.Parallel()
	filler, words := strings.Repeat("Nothing to see in this one. ", 30), strings.Repeat("words ", 100)
	for _, c := range []struct{ name, text, begins, has, ends string }{
		{"no mention", words, "words words", "", " words…"},
		{"its sentence", filler + "Prod is down, e.g. now, and @bob knows why. " + filler, "…Prod is down, e.g. now, and @bob knows why. Nothing", "", "…"},
		{"its paragraph", words + "\n\nthen @bob looks\n\n" + words, "…then @bob looks words", "", " words…"},
		{"an endless sentence", words + "@bob " + words, "…words words", " words @bob words ", " words…"},
		{"at the end", filler + "It is urgent.\n\ncc @bob", "…Nothing to see", "", "It is urgent. cc @bob"},
		{"at the end of an endless sentence", words + "\n\ncc @bob", "…words words", "", "words cc @bob"},
		{"not in code or a link", "Use `@carol` and [@dave](https://example.com). " + filler + "Over to @bob. " + filler, "…Over to @bob.", "", "…"},
		{"not one that a bot has broken", "By @&#8203;carol. " + filler + "Over to @bob. " + filler, "…Over to @bob.", "", "…"},
		{"only in a quote", "> @bob\n\nFirst. " + filler, "First. Nothing", "", "…"},
		{"Japanese", strings.Repeat("問題ありません。", 60) + "本番で二重請求が起きています @bob 確認してください。" + strings.Repeat("以上です。", 80), "…本番で二重請求", "@bob", "…"},
		{"flags", strings.Repeat("🇩🇪", 200), "🇩🇪", "", "🇩🇪🇩🇪…"},
		{"families", strings.Repeat("👨\u200d👩\u200d👧", 100) + "@bob" + strings.Repeat("👨\u200d👩\u200d👧", 100), "…👨\u200d👩\u200d👧", "@bob", "👨\u200d👩\u200d👧…"},
		{"accents", strings.Repeat("e\u0301", 200), "e\u0301", "", "e\u0301…"},
		{"just fits", strings.Repeat("é", 275) + " @bob", "éé", "", "é @bob"},
	} {
		got := textsOf(Excerpts(c.text))
		if strings.HasPrefix(c.begins, "…") { // The start comes before it.
			got = got[1:]
		}
		if len(got) != 1 || !strings.HasPrefix(got[0], c.begins) || !strings.Contains(got[0], c.has) || !strings.HasSuffix(got[0], c.ends) {
			t.Errorf("%s: got %q", c.name, got)
		} else if n := utf8.RuneCountInString(got[0]); n < 230 || n > model.MaxExcerpt {
			t.Errorf("%s: %d characters in %q", c.name, n, got[0])
		}
	}
}

func TestMentionsFarApartGetAPassageEach(t *testing.T) {
	t.Parallel()
	filler := strings.Repeat("Nothing to see in this one. ", 30)
	got := Excerpts("@Bob the schema. @carol the docs. " + filler + "And @acme/ops the rollout, with @bob. " + filler)
	if len(got) != 2 || !slices.Equal(got[0].Names, model.Mentions{"bob", "carol"}) || !strings.HasPrefix(got[0].Text, "@Bob the schema.") ||
		!slices.Equal(got[1].Names, model.Mentions{"acme/ops"}) || !strings.HasPrefix(got[1].Text, "…And @acme/ops the rollout") {
		t.Errorf("got %+v", got)
	}
}

func TestPassagesNeverAddUpToALongText(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	for i := range 30 {
		fmt.Fprintf(&text, "Fixed by @ext%d. %s", i, strings.Repeat("Filler words. ", 30))
	}
	if got := Excerpts(text.String()); len(got) != model.MaxPassages || !slices.Equal(got[len(got)-1].Names, model.Mentions{"ext4"}) {
		t.Errorf("got %+v", got)
	}
}

// wantWellFormed checks what holds for the passages of any text.
func wantWellFormed(t rapid.TB, passages model.Passages) {
	if len(passages) > model.MaxPassages {
		t.Fatalf("%d passages", len(passages))
	}
	for _, p := range passages {
		isUnsafe := strings.ContainsFunc(p.Text, func(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) })
		if n := utf8.RuneCountInString(p.Text); n == 0 || n > model.MaxExcerpt || isUnsafe || !utf8.ValidString(p.Text) || p.Text != strings.Join(strings.Fields(p.Text), " ") {
			t.Fatalf("%d characters in %q", n, p.Text)
		}
	}
}

func TestEveryMentionIsShownAndNothingHidden(t *testing.T) {
	t.Parallel()
	word := rapid.SampledFrom([]string{"ship", "it.", "Now", "é", "👩\u200d💻", "二重請求。", "**bold**", "`code`", "@bob", "@carol", "@acme/ops", strings.Repeat("long", 9)})
	paragraph := rapid.Map(rapid.SliceOfN(word, 1, 120), func(words []string) string { return strings.Join(words, " ") })
	hidden := rapid.SampledFrom([]string{"> HIDDEN @dave", "```\nHIDDEN\n```", "<!-- HIDDEN -->", "<details>\n\nHIDDEN\n\n</details>", "a|b\n-|-\nHIDDEN|x", "![HIDDEN](HIDDEN)"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.OneOf(paragraph, hidden), 0, 8).Draw(t, "blocks"), "\n\n")
		passages := Excerpts(text)
		wantWellFormed(t, passages)
		var named model.Mentions
		for _, p := range passages {
			for shown := range strings.FieldsSeq(strings.Trim(p.Text, "…")) {
				if !slices.Contains(strings.Fields(strings.NewReplacer("*", "", "`", "").Replace(text)), shown) || strings.Contains(shown, "HIDDEN") {
					t.Fatalf("%q is no word of the prose, in %q", shown, p.Text)
				}
			}
			for _, name := range p.Names {
				if named = append(named, name); !strings.Contains(p.Text, "@"+name) {
					t.Fatalf("%q lacks @%s", p.Text, name)
				}
			}
		}
		if !slices.Equal(named, Mentions(text)) || len(passages) > 1+len(named) {
			t.Fatalf("%+v for the mentions %v", passages, Mentions(text))
		}
	})
}

var heavyMarkup = []string{">", "- ", "*_ ", "[", "[a]:\n", "~~a", "a|", "|-", "a|b\n-|-\n", "<b>", ">>>\n", "- >>>\n", "<script><style></style>", "On 1\n\n> \n\n", "@a ", "\u0301"}

func TestAnExcerptIsCutAroundAnyAmountOfMarkup(t *testing.T) {
	t.Parallel()
	for _, markup := range heavyMarkup {
		got := Excerpts("@bob look.\n\n" + strings.Repeat(markup, 260_000/len(markup)))
		if wantWellFormed(t, got); !strings.HasPrefix(got[0].Text, "@bob look.") {
			t.Errorf("before %q: %q", markup, got[0].Text)
		}
	}
	if got := Excerpts(strings.Repeat("é", maxMarkdown)); len(got) != 1 || got[0].Text != strings.Repeat("é", model.MaxExcerpt-1)+"…" {
		t.Errorf("of one endless word: %+v", got)
	}
}

func BenchmarkExcerpts(b *testing.B) {
	texts := map[string]string{"a sentence": shortTexts[0].text, "Dependabot": dependabot}
	for _, markup := range heavyMarkup {
		texts["2 MB of "+markup] = strings.Repeat(markup, 2<<20/len(markup))
	}
	for name, text := range texts {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Excerpts(text)
			}
		})
	}
}

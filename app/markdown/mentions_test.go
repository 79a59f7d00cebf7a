package markdown

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"belfry/app/model"
)

var mentionCases = []struct{ text, want string }{
	{"@bob", "bob"},
	{"@BOB, and @bob", "bob"},
	{"(@bob)", "bob"},
	{"ask @bob.", "bob"},
	{"**@bob**", "bob"},
	{"_@bob_", "bob"},
	{"@bob's", "bob"},
	{"first\r\n@bob\r\n", "bob"},
	{"请@bob看看", "bob"},
	{"@bob-smith", "bob-smith"},
	{"@bob_smith and @ann.lee", "bob_smith ann.lee"},
	{"@bob/@carol", "bob carol"},
	{"@bob @carol", "bob carol"},
	{"@acme/api", "acme/api"},
	{"@acme/tools/cli.", "acme/tools/cli"},
	{"<details>\n@bob\n</details>", "bob"},
	{"`code` @bob", "bob"},
	{"> quoted\n\n@bob", "bob"},
	{"why does the <script> tag break, @bob? `@carol`", "bob"},
	{"the <title> is wrong: `@carol` @bob", "bob"},
	{"an <a> with no address, @bob", "bob"},
	{"> <a>link</a> @bob", ""},
	{"`@bob`", ""},
	{"```\n@bob\n```", ""},
	{"    @bob", ""},
	{"> @bob wrote", ""},
	{"<!-- @bob -->", ""},
	{"<pre>\n@bob\n</pre>", ""},
	{"see <CODE>@bob</CODE>", ""},
	{"[@bob](https://example.com)", ""},
	{"ann@bob.example", ""},
	{"ann@bob", ""},
	{"@bob@social.example", ""},
	{"https://social.example/@bob", ""},
	{"social.example/@bob", ""},
}

func TestMentionsCountInProseOnly(t *testing.T) {
	t.Parallel()
	for _, c := range mentionCases {
		if got := strings.Join(Mentions(c.text), " "); got != c.want {
			t.Errorf("Mentions(%q) = %q, want %q", c.text, got, c.want)
		}
	}
}

func TestOnlyTheFirstFiftyNamesCount(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	for i := range 60 {
		fmt.Fprintf(&text, "@user%d @user0 ", i)
	}
	if got := Mentions(text.String()); len(got) != 50 || got[49] != "user49" {
		t.Errorf("got %v", got)
	}
}

func FuzzMentions(f *testing.F) {
	for _, c := range mentionCases {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		names := Mentions(text)
		if len(names) > model.MaxMentions {
			t.Fatalf("%d names", len(names))
		}
		for i, name := range names {
			if name == "" || name != strings.ToLower(name) || strings.ContainsAny(name, "@ \n") || slices.Index(names, name) != i {
				t.Fatalf("bad name %q in %q", name, names)
			}
		}
		if indented := "    " + strings.NewReplacer("\r", " ", "\n", "\n    ").Replace(text); Mentions(indented) != nil {
			t.Fatalf("a mention counts in the code block %q", indented)
		}
	})
}

func TestMentionsAreFoundAroundAnyAmountOfMarkup(t *testing.T) {
	t.Parallel()
	for _, markup := range []string{">", "- ", "*_ ", "[", "[a]:\n", "a long log\n"} {
		for _, size := range []int{260_000, 2 << 20} {
			text := "@bob `@dave`\n\n" + strings.Repeat(markup, size/len(markup)) + "\n\n@carol"
			if got := Mentions(text); !slices.Equal(got, model.Mentions{"bob", "carol"}) {
				t.Errorf("around %d bytes of %q: %v", size, markup, got)
			}
		}
	}
}

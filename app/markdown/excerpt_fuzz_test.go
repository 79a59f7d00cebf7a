package markdown

import (
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"belfry/app/model"
)

func FuzzExcerpts(f *testing.F) {
	for _, c := range shortTexts {
		f.Add(c.text, uint8(1))
		f.Add(c.text+" @ann", uint8(40))
	}
	f.Add("![]()", uint8(10))
	f.Fuzz(func(t *testing.T, part string, times uint8) {
		// Repeating a part makes a text that has to be cut. A few passages' worth is enough for that.
		text := strings.Repeat(part, min(int(times), 1+4000/(1+len(part)))) + " @bob " + part
		passages := Excerpts(text)
		wantWellFormed(t, passages)
		wantNamesShown(t, passages)
		// An entity stands for other letters, and a stray tag can bring out one that Markdown made.
		if utf8.ValidString(text) && !strings.ContainsAny(text, "&<") {
			wantOnlyLettersOf(t, text, passages)
		}
	})
}

// wantNamesShown checks that each name is in one passage only, and that this passage shows it.
func wantNamesShown(t *testing.T, passages model.Passages) {
	const longestName = 90 // A longer one may not fit beside the words before it.
	var names model.Mentions
	for _, p := range passages {
		for _, name := range p.Names {
			if slices.Contains(names, name) || len(name) <= longestName && !strings.Contains(strings.ToLower(p.Text), "@"+name) {
				t.Fatalf("@%s in %+v", name, passages)
			}
			names = append(names, name)
		}
	}
}

// wantOnlyLettersOf checks that the text has the letters and digits of each passage, in their order.
func wantOnlyLettersOf(t *testing.T, text string, passages model.Passages) {
	for _, p := range passages {
		var isFound bool
		rest := text
		for _, r := range p.Text {
			if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
				continue
			}
			if _, rest, isFound = strings.Cut(rest, string(r)); !isFound {
				t.Fatalf("the text has no %q for %q", r, p.Text)
			}
		}
	}
}

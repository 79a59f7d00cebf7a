package markdown

import (
	"bytes"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	mdhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"belfry/app/model"
)

// The HTML made here is only tokenized, never shown. Raw HTML is kept so that
// one rule covers both `code` and <code>.
var mentionMarkdown = New(
	parser.DefaultBlockParsers(), parser.DefaultInlineParsers(),
	goldmark.WithExtensions(extension.Linkify),
	goldmark.WithRendererOptions(mdhtml.WithUnsafe()),
)

var notProse = []string{"a", "blockquote", "code", "pre"}

// A character right before the @, or a second @ after the name, makes the name part
// of an address. "@bob/@carol" is two names.
var mentionPattern = regexp.MustCompile(`([\w@]|[\w.]/)?@(\w[\w.-]*(?:/\w[\w.-]*)*)(@)?`)

// Mentions finds the people and teams that Markdown text mentions: in prose
// only, each once, and no more than the first model.MaxMentions.
func Mentions(text string) model.Mentions {
	if !strings.Contains(text, "@") {
		return nil
	}
	parsed, rest := WithinLimit(text)
	var names model.Mentions
	for _, plain := range []string{prose(parsed), rest} { // What is not parsed counts as prose.
		for _, name := range mentionsIn(plain) {
			if slices.Contains(names, name) {
				continue
			}
			if names = append(names, strings.Clone(name)); len(names) == model.MaxMentions {
				return names
			}
		}
	}
	return names
}

// mentionsIn gives each name that plain text mentions, with the place of its @.
func mentionsIn(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		// One match at a time: a list of all those in a long text would be many times its size.
		for from := 0; ; {
			sign := strings.IndexByte(text[from:], '@')
			if sign < 0 {
				return
			}
			from += max(sign-2, 0) // a match begins at most two characters before its @
			rest := text[from:]
			at := mentionPattern.FindStringSubmatchIndex(rest)
			if at == nil {
				return
			}
			isAddress := at[2] >= 0 || at[6] >= 0
			if !isAddress && !yield(from+at[0], strings.ToLower(strings.TrimRight(rest[at[4]:at[5]], ".-"))) {
				return
			}
			from += at[1]
		}
	}
}

// prose is the text outside code, quotes, links and comments.
func prose(source string) string {
	var page bytes.Buffer
	_ = mentionMarkdown.Write(&page, source) // writing to memory cannot fail

	var text strings.Builder
	depth, open := 0, make([]int, len(notProse))
	for tokens := html.NewTokenizer(&page); ; {
		kind := tokens.Next()
		if kind == html.ErrorToken {
			return text.String()
		}
		if kind == html.TextToken && depth == 0 {
			text.Write(tokens.Text())
			continue
		}
		text.WriteByte(' ')
		// People write about <script> and <a> without backticks, which must not hide the rest of their text.
		tokens.NextIsNotRawText()
		tag, hasAttributes := tokens.TagName()
		switch i := slices.Index(notProse, string(tag)); {
		case i < 0:
		case kind == html.StartTagToken && (hasAttributes || notProse[i] != "a"):
			depth, open[i] = depth+1, open[i]+1
		case kind == html.EndTagToken && open[i] > 0:
			depth, open[i] = depth-1, open[i]-1
		}
	}
}

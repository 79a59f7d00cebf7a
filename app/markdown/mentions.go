package markdown

import (
	"bytes"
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

const maxMarkdown = 1 << 20 // bytes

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
	// A forge's text can be far longer than a comment here. What is past the limit is not parsed, and counts as prose.
	cut := len(text)
	if cut > maxMarkdown {
		cut = 1 + strings.LastIndexAny(text[:maxMarkdown], " \n")
	}
	var names model.Mentions
	for _, match := range mentionPattern.FindAllStringSubmatch(prose(text[:cut])+" "+text[cut:], -1) {
		name := strings.ToLower(strings.TrimRight(match[2], ".-"))
		if match[1] != "" || match[3] != "" || slices.Contains(names, name) {
			continue
		}
		if names = append(names, name); len(names) == model.MaxMentions {
			break
		}
	}
	return names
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

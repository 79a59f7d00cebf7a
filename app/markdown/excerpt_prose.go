package markdown

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	mdhtml "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
	"golang.org/x/net/html"
)

// As with mentions, the HTML made here is only tokenized.
var excerptMarkdown = New(
	ForgeBlockParsers(), parser.DefaultInlineParsers(),
	goldmark.WithExtensions(extension.Linkify, extension.Strikethrough, extension.TaskList),
	goldmark.WithParserOptions(parser.WithParagraphTransformers(util.Prioritized(noTables{}, 200))),
	goldmark.WithRendererOptions(mdhtml.WithUnsafe()),
)

var (
	// What is struck out is left out too, since as plain text it would say the opposite.
	leftOut   = []string{"blockquote", "del", "details", "pre", "s", "script", "style", "svg", "table"}
	headings  = []string{"h1", "h2", "h3", "h4", "h5", "h6"}
	blockTags = slices.Concat(headings, []string{"blockquote", "dd", "details", "div", "dt", "hr", "li", "ol", "p", "pre", "table", "ul"})

	tableRule    = regexp.MustCompile(`^\s*\|?\s*:?-+:?\s*(\|\s*:?-+:?\s*)*\|?\s*$`)
	replyHeader  = regexp.MustCompile(`(?:^|\n)On [^\n\x01]*\d[^\n\x01]*(?:\n[^\n\x01]*)?wrote:\s*$`)
	terminalCode = regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]`)
)

// mentionMark stands before each mention while the prose is put together. No text keeps a control character of its own.
const mentionMark = '\x01'

// noTables cuts a table off the paragraph that it begins in. Parsing it would cost its rows times its columns.
type noTables struct{}

func (noTables) Transform(paragraph *ast.Paragraph, reader text.Reader, _ parser.Context) {
	for i, lines := 1, paragraph.Lines(); i < lines.Len(); i++ {
		segment := lines.At(i)
		if line := segment.Value(reader.Source()); !bytes.ContainsRune(line, '|') || !tableRule.Match(line) {
			continue
		}
		if lines.SetSliced(0, i-1); i == 1 {
			paragraph.Parent().RemoveChild(paragraph.Parent(), paragraph)
		}
		return
	}
}

// block is a paragraph, a heading or an item of a list.
type block struct {
	text              string
	isHeading, isItem bool
}

// blockReader gathers the blocks of prose in a page.
type blockReader struct {
	blocks  []block
	names   []string // one for each mentionMark
	current block
	words   strings.Builder
	// hidden counts the open elements that are left out, and literal those in which a name is no mention.
	hidden, literal openTags
}

type openTags map[string]int

func (o openTags) count(tag string, kind html.TokenType) {
	switch {
	case kind == html.StartTagToken:
		o[tag]++
	case kind == html.EndTagToken && o[tag] > 1:
		o[tag]--
	case kind == html.EndTagToken:
		delete(o, tag)
	}
}

// readBlocks finds the prose of Markdown text, and the names that it mentions there.
func readBlocks(source string) ([]block, []string) {
	var page strings.Builder
	_ = excerptMarkdown.Write(&page, source) // writing to memory cannot fail

	r := blockReader{hidden: openTags{}, literal: openTags{}}
	for token := range meantTokens(page.String()) {
		if token.Type == html.TextToken {
			r.addText(token.Data)
		} else {
			r.addTag(token)
		}
	}
	r.endBlock()
	return r.blocks, r.names
}

func (r *blockReader) addText(words string) {
	if len(r.hidden) > 0 {
		return
	}
	from := 0
	if len(r.literal) == 0 {
		for at, name := range mentionsIn(words) {
			r.words.WriteString(visible(words[from:at]) + string(mentionMark))
			r.names, from = append(r.names, name), at
		}
	}
	r.words.WriteString(visible(words[from:]))
}

func (r *blockReader) addTag(tag html.Token) {
	isStart, wasShown := tag.Type == html.StartTagToken, len(r.hidden) == 0
	if slices.Contains(leftOut, tag.Data) {
		r.hidden.count(tag.Data, tag.Type)
	}
	if tag.Data == "code" || tag.Data == "a" && (len(tag.Attr) > 0 || !isStart) {
		r.literal.count(tag.Data, tag.Type)
	}
	switch {
	case !wasShown:
	case tag.Data == "br", tag.Data == "img":
		r.words.WriteByte(' ')
	case tag.Data == "input" && slices.ContainsFunc(tag.Attr, func(a html.Attribute) bool { return a.Key == "checked" }):
		r.words.WriteString("☑")
	case tag.Data == "input" && slices.Contains(tag.Attr, html.Attribute{Key: "type", Val: "checkbox"}):
		r.words.WriteString("☐")
	case slices.Contains(blockTags, tag.Data):
		isInItem := !r.endBlock() && r.current.isItem
		if last := len(r.blocks) - 1; isStart && tag.Data == "blockquote" && last >= 0 {
			r.blocks[last].text = withoutReplyHeader(r.blocks[last].text)
		}
		r.current = block{isHeading: isStart && slices.Contains(headings, tag.Data), isItem: isStart && (tag.Data == "li" || isInItem)}
	}
}

// endBlock tells whether there was any text to end.
func (r *blockReader) endBlock() bool {
	r.current.text = strings.TrimSpace(r.words.String())
	if r.words.Reset(); r.current.text != "" {
		r.blocks = append(r.blocks, r.current)
	}
	return r.current.text != ""
}

// withoutReplyHeader drops the "On Monday 3 March, Ann wrote:" that a mail program puts above a quotation.
func withoutReplyHeader(words string) string {
	const longest = 400 // bytes
	from := max(0, len(words)-longest)
	if at := replyHeader.FindStringIndex(words[from:]); at != nil {
		return words[:from+at[0]]
	}
	return words
}

// visible drops the characters that show nothing, or that change how their neighbours are shown. Joiners belong to emoji and scripts, and stay.
func visible(words string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return r
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r), strings.ContainsRune("\u00ad\u200b\u2060\ufeff\ufffd", r):
			return -1
		default:
			return r
		}
	}, terminalCode.ReplaceAllString(words, ""))
}

// Package markdown renders people's Markdown within fixed bounds, finds the mentions in it, and cuts excerpts from it.
package markdown

import (
	"io"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Past these, markup is plain text. Without them a comment of a few kilobytes can
// cost goldmark minutes, and anyone can comment on a public repository.
const (
	maxMarkdown      = 1 << 20 // bytes
	maxNesting       = 24      // quotes, lists and their items
	maxMarks         = 1000    // in one paragraph
	maxReferences    = 1000    // lines of them in one paragraph
	maxReferenceText = 1 << 20 // bytes that link references expand to
)

// Renderer turns text into HTML, in a time and a size that grow only as the text does.
type Renderer struct{ converter goldmark.Markdown }

// New makes a renderer with these parsers.
func New(blocks, inlines []util.PrioritizedValue, options ...goldmark.Option) Renderer {
	for i, p := range blocks {
		blocks[i].Value = shallowBlocks{p.Value.(parser.BlockParser)}
	}
	bounded := goldmark.WithParser(parser.NewParser(
		parser.WithBlockParsers(blocks...),
		parser.WithInlineParsers(append(inlines, util.Prioritized(plainMarks{}, -1))...),
		parser.WithParagraphTransformers(util.Prioritized(fewReferences{}, 100)),
	))
	return Renderer{goldmark.New(append([]goldmark.Option{bounded}, options...)...)}
}

// Write writes the HTML for source.
func (m Renderer) Write(w io.Writer, source string) error {
	return m.converter.Convert([]byte(source), w, parser.WithContext(&usage{Context: parser.NewContext()}))
}

// WithinLimit splits a text into what is parsed and the rest, which is plain text. A forge's text can be far longer than a comment here.
func WithinLimit(text string) (parsed, rest string) {
	if len(text) <= maxMarkdown {
		return text, ""
	}
	cut := 1 + strings.LastIndexAny(text[:maxMarkdown], " \n")
	return text[:cut], text[cut:]
}

// usage is how much of each bound one text has used.
type usage struct {
	parser.Context
	paragraph            ast.Node
	marks, referenceText int
}

func (s *usage) Reference(label string) (parser.Reference, bool) {
	reference, found := s.Context.Reference(label)
	if found {
		s.referenceText += len(reference.Destination()) + len(reference.Title())
	}
	return reference, found && s.referenceText <= maxReferenceText
}

type fewReferences struct{}

func (fewReferences) Transform(paragraph *ast.Paragraph, reader text.Reader, pc parser.Context) {
	if paragraph.Lines().Len() <= maxReferences {
		parser.LinkReferenceParagraphTransformer.Transform(paragraph, reader, pc)
	}
}

// shallowBlocks leaves what is nested too deep to the paragraph, the one block without a trigger.
type shallowBlocks struct{ parser.BlockParser }

func (b shallowBlocks) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for above := parent; above != nil; above = above.Parent() {
		depth++
	}
	if depth > maxNesting && b.Trigger() != nil && parent.Kind() != ast.KindList { // a list needs its items
		return nil, parser.NoChildren
	}
	return b.BlockParser.Open(parent, reader, pc)
}

// plainMarks runs before the other inline parsers. It turns the marks past maxMarks into plain
// text, and so a single tilde, which far more often means HEAD~1 or 3~5 than striking out.
type plainMarks struct{}

func (plainMarks) Trigger() []byte { return []byte("![]*_~`<") }

func (plainMarks) Parse(paragraph ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	s := pc.(*usage)
	if s.paragraph != paragraph {
		s.paragraph, s.marks = paragraph, 0
	}
	line, rest := reader.PeekLine()
	isSingleTilde := line[0] == '~' && (len(line) == 1 || line[1] != '~')
	if s.marks++; s.marks <= maxMarks && !isSingleTilde {
		return nil
	}
	reader.Advance(1)
	return ast.NewTextSegment(rest.WithStop(rest.Start + 1))
}

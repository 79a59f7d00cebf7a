package markdown

import (
	"bytes"
	"regexp"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// ForgeBlockParsers are the usual ones, and one for GitLab's quotes.
func ForgeBlockParsers() []util.PrioritizedValue {
	return append(parser.DefaultBlockParsers(), util.Prioritized(fencedQuotes{parser.NewBlockquoteParser()}, 0))
}

// fencedQuotes parses a quote that stands between two lines of ">>>".
type fencedQuotes struct{ parser.BlockParser }

var quoteFence = regexp.MustCompile(`(?m)^ {0,3}>>>[ \t\r]*$`)

func (fencedQuotes) Open(parent ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, segment := reader.PeekLine()
	if parent.Kind() != ast.KindDocument || !quoteFence.Match(line) || !quoteFence.Match(reader.Source()[segment.Stop:]) {
		return nil, parser.NoChildren
	}
	reader.Advance(len(bytes.TrimSuffix(line, []byte("\n"))))
	return ast.NewBlockquote(), parser.HasChildren
}

func (fencedQuotes) Continue(_ ast.Node, reader text.Reader, _ parser.Context) parser.State {
	line, _ := reader.PeekLine()
	if !quoteFence.Match(line) {
		return parser.Continue | parser.HasChildren
	}
	reader.Advance(len(bytes.TrimSuffix(line, []byte("\n"))))
	return parser.Close
}

package views

import (
	"bytes"
	"context"
	"io"
	"reflect"
	"slices"

	"belfry/app/markdown"

	"github.com/a-h/templ"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// With no parser for HTML, a tag in someone's text is shown as they typed it.
var pageMarkdown = newMarkdown(
	withoutParser(parser.DefaultBlockParsers(), parser.NewHTMLBlockParser()),
	withoutParser(parser.DefaultInlineParsers(), parser.NewRawHTMLParser()),
	renderer.WithNodeRenderers(util.Prioritized(markdownNodes{}, 0)),
)

// newMarkdown makes a renderer of the Markdown that forges have in common.
func newMarkdown(blocks, inlines []util.PrioritizedValue, option renderer.Option) markdown.Renderer {
	return markdown.New(
		blocks, inlines,
		goldmark.WithExtensions(extension.Linkify, extension.Strikethrough, extension.TaskList),
		goldmark.WithParserOptions(
			parser.WithParagraphTransformers(util.Prioritized(filledTables{}, 200)),
			parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 0)),
		),
		goldmark.WithRendererOptions(option, html.WithHardWraps(), renderer.WithNodeRenderers(
			util.Prioritized(extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)), 500),
		)),
	)
}

// filledTables leaves as text a table with far more cells than were typed: short rows are
// padded, so a wide head over many of them would fill the memory.
type filledTables struct{}

func (filledTables) Transform(paragraph *ast.Paragraph, reader text.Reader, pc parser.Context) {
	lines, typed, widest := paragraph.Lines(), 0, 0
	for _, line := range lines.Sliced(0, lines.Len()) {
		cells := 1 + bytes.Count(line.Value(reader.Source()), []byte("|"))
		typed, widest = typed+cells, max(widest, cells)
	}
	if widest*lines.Len() <= 4*typed {
		extension.NewTableParagraphTransformer().Transform(paragraph, reader, pc)
	}
}

func withoutParser(parsers []util.PrioritizedValue, unwanted any) []util.PrioritizedValue {
	return slices.DeleteFunc(parsers, func(p util.PrioritizedValue) bool { return reflect.TypeOf(p.Value) == reflect.TypeOf(unwanted) })
}

// Markdown draws what a person wrote.
func Markdown(source string) templ.Component {
	return templ.ComponentFunc(func(_ context.Context, w io.Writer) error { return pageMarkdown.Write(w, source) })
}

// markdownNodes draws the nodes whose usual HTML does not suit Belfry's pages.
type markdownNodes struct{}

func (markdownNodes) RegisterFuncs(nodes renderer.NodeRendererFuncRegisterer) {
	nodes.Register(ast.KindImage, drawImageAsLink)
	nodes.Register(east.KindTaskCheckBox, drawTaskBox)
	nodes.Register(east.KindTable, drawTable)
}

// A wide table scrolls by itself, which the keyboard can do only if the table takes the focus.
func drawTable(w util.BufWriter, _ []byte, _ ast.Node, entering bool) (ast.WalkStatus, error) {
	markup := "</table>"
	if entering {
		markup = `<table tabindex="0">`
	}
	_, err := w.WriteString(markup)
	return ast.WalkContinue, err
}

// Pages load nothing from other sites, which would learn who reads what.
func drawImageAsLink(w util.BufWriter, _ []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	markup := "</a>"
	if entering {
		address := templ.URL(string(util.URLEscape(node.(*ast.Image).Destination, true)))
		markup = `<a href="` + templ.EscapeString(string(address)) + `">Image: `
	}
	_, err := w.WriteString(markup)
	return ast.WalkContinue, err
}

func drawTaskBox(w util.BufWriter, _ []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	_, err := w.WriteString(markdown.TaskBox(node.(*east.TaskCheckBox).IsChecked) + " ")
	return ast.WalkContinue, err
}

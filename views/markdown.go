package views

import (
	"context"
	"io"
	"reflect"
	"slices"

	"github.com/a-h/templ"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"
)

// With no parser for HTML, a tag in someone's text is shown as they typed it.
var markdown = goldmark.New(
	goldmark.WithParser(parser.NewParser(
		parser.WithBlockParsers(withoutParser(parser.DefaultBlockParsers(), parser.NewHTMLBlockParser())...),
		parser.WithInlineParsers(withoutParser(parser.DefaultInlineParsers(), parser.NewRawHTMLParser())...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	)),
	goldmark.WithExtensions(
		extension.Linkify, extension.Strikethrough, extension.TaskList,
		extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
	),
	goldmark.WithRendererOptions(html.WithHardWraps(), renderer.WithNodeRenderers(util.Prioritized(markdownNodes{}, 0))),
)

func withoutParser(parsers []util.PrioritizedValue, unwanted any) []util.PrioritizedValue {
	return slices.DeleteFunc(parsers, func(p util.PrioritizedValue) bool { return reflect.TypeOf(p.Value) == reflect.TypeOf(unwanted) })
}

// Markdown draws what a person wrote.
func Markdown(text string) templ.Component {
	return templ.ComponentFunc(func(_ context.Context, w io.Writer) error { return markdown.Convert([]byte(text), w) })
}

// markdownNodes draws the nodes whose usual HTML does not suit Belfry's pages.
type markdownNodes struct{}

func (markdownNodes) RegisterFuncs(nodes renderer.NodeRendererFuncRegisterer) {
	nodes.Register(ast.KindImage, drawImageAsLink)
	nodes.Register(east.KindTaskCheckBox, drawTaskBox)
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
	markup := `<input type="checkbox" disabled aria-label="To do"> `
	if node.(*east.TaskCheckBox).IsChecked {
		markup = `<input type="checkbox" disabled checked aria-label="Done"> `
	}
	_, err := w.WriteString(markup)
	return ast.WalkContinue, err
}

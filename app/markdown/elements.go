package markdown

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// maxDepth is above what Markdown alone can reach. Past it, tags give only their text.
const maxDepth = 64

// element says where an element that is kept may stand. The rules are stricter than HTML's, so that
// a browser has nothing to repair: its repairs close elements, and may close those around the text.
type element struct {
	isBlock bool
	// holdsBlocks is false for what any block ends, such as a paragraph or a link.
	holdsBlocks bool
	// parents are set for a part of a list, a table or the like, which can stand nowhere else.
	parents []string
	// filler is set for what holds only its parts. It is the part that is opened for anything else.
	filler string
}

var elements = func() map[string]element {
	all := map[string]element{}
	add := func(names string, e element) {
		for name := range strings.FieldsSeq(names) {
			all[name] = e
		}
	}
	part := func(parents, filler string) element {
		return element{isBlock: true, holdsBlocks: true, parents: strings.Fields(parents), filler: filler}
	}
	add("a b strong i em code kbd samp var sub sup del s ins mark small q br", element{})
	add("p pre h1 h2 h3 h4 h5 h6 hr", element{isBlock: true})
	add("div blockquote details", part("", ""))
	add("summary", part("details", ""))
	add("ul ol", part("", "li"))
	add("li", part("ul ol", ""))
	add("dl", part("", "dd"))
	add("dt dd", part("dl", ""))
	add("table", part("", "tbody"))
	add("caption", part("table", ""))
	add("thead tbody tfoot", part("table", "tr"))
	add("tr", part("thead tbody tfoot", "td"))
	add("th td", part("tr", ""))
	return all
}()

// synonyms are drawn as an element that is kept, so that their texts stay apart.
var synonyms = map[string]string{
	"tt": "code", "strike": "s", "center": "div", "section": "div", "article": "div", "aside": "div",
	"header": "div", "footer": "div", "figure": "div", "figcaption": "div",
}

// tree writes elements that are properly nested, in whatever order their tags come.
type tree struct {
	out  strings.Builder
	open []string
}

// start opens an element, and tells whether there was a place for it. Its attributes are written as they are.
func (t *tree) start(name, attributes string) bool {
	e := elements[name]
	switch {
	case len(t.open) >= maxDepth:
		return false
	case len(e.parents) > 0:
		parent := t.innermost(func(open string) bool { return leadsTo(open, e.parents) })
		if parent < 0 {
			return false
		}
		t.closeFrom(parent + 1)
	case e.isBlock:
		t.closeFrom(1 + t.innermost(func(open string) bool { return elements[open].holdsBlocks }))
	case name == "a":
		t.end("a")
	}
	t.fill(e.parents)
	t.out.WriteString("<" + name + attributes + ">")
	if name != "br" && name != "hr" {
		t.open = append(t.open, name)
	}
	return true
}

// leadsTo tells whether an element is one of the parents, or has one of them among its fillers.
func leadsTo(name string, parents []string) bool {
	return name != "" && (slices.Contains(parents, name) || leadsTo(elements[name].filler, parents))
}

// fill opens fillers, until one of the parents is open or none is needed.
func (t *tree) fill(parents []string) {
	for elements[t.current()].filler != "" && !slices.Contains(parents, t.current()) {
		t.open = append(t.open, elements[t.current()].filler)
		t.out.WriteString("<" + t.current() + ">")
	}
}

// end closes an element and all that is open in it. It does nothing if the element is not open.
func (t *tree) end(name string) {
	if i := t.innermost(func(open string) bool { return open == name }); i >= 0 {
		t.closeFrom(i)
	}
}

func (t *tree) closeFrom(depth int) {
	for _, name := range slices.Backward(t.open[depth:]) {
		t.out.WriteString("</" + name + ">")
	}
	t.open = t.open[:depth]
}

func (t *tree) text(text string) { t.inline(html.EscapeString(text)) }

func (t *tree) inline(markup string) {
	if strings.Trim(markup, " \t\n") != "" {
		t.fill(nil)
	}
	t.out.WriteString(markup)
}

func (t *tree) current() string {
	if len(t.open) == 0 {
		return ""
	}
	return t.open[len(t.open)-1]
}

func (t *tree) innermost(matches func(name string) bool) int {
	for i, name := range slices.Backward(t.open) {
		if matches(name) {
			return i
		}
	}
	return -1
}

package views

import (
	"strings"
	"testing"
)

func TestMarkupPastItsBoundsStaysText(t *testing.T) {
	t.Parallel()
	repeat := strings.Repeat
	for _, c := range []struct {
		name, source, html string
		want               int
	}{
		{"a list five deep", repeat("- ", 5) + "a", "<li>", 5},
		{"endless lists", repeat("- ", 4000) + "a" + repeat("\n", 8000), "<li>", 12},
		{"endless quotes", repeat(">", 100_000), "<blockquote>", 24},
		{"emphasis in one paragraph", repeat("*a* ", 5000), "<em>", 500},
		{"emphasis in many", repeat("*a*\n\n", 5000), "<em>", 5000},
		{"references", "[a]: /x\n\n" + repeat("[a]\n\n", 2000), "<a ", 2000},
		{"references to a long address", "[a]: " + repeat("x", 1<<17) + "\n\n" + repeat("[a]\n\n", 2000), "<a ", 8},
		{"endless definitions", repeat("[a]: b\n", 2000), "[a]: b", 2000},
		{"a table with a short row", "a|b|c\n-|-|-\n1|2|3\n4\n", "<td", 6},
		{"a wide head over short rows", repeat("|a", 2000) + "\n" + repeat("|-", 2000) + "\n" + repeat("a\n", 4000), "<td", 0},
	} {
		var page strings.Builder
		if err := Markdown(c.source).Render(t.Context(), &page); err != nil {
			t.Fatal(err)
		}
		if got := strings.Count(page.String(), c.html); got != c.want {
			t.Errorf("%s: %d times %s, want %d", c.name, got, c.html, c.want)
		}
	}
}

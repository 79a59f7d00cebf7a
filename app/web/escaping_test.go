package web_test

import (
	"net/http"
	"strings"
	"testing"

	"belfry/app/apptest"
)

func TestPeoplesTextStaysTextOnThePage(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	issue := app.As("alice").OpenIssue("<b>Bold</b> claim")
	issue.Comment("<script>one()</script>\n\nA Vec<String> and <img src=x onerror=two()>\n\n" +
		"[a](javascript:three()) <javascript:four()> [b](JaVa&#115;cript:five()) ![c](javascript:six())\n\n" +
		"![chart](https://example.com/chart.png)\n\n| a |\n|--:|\n| 1 |\n\n- [x] done")
	page := app.SignIn("bob").Get(issue.URL)
	page.Want(http.StatusOK, "Vec&lt;String&gt;", "&lt;script&gt;one()", `<a href="https://example.com/chart.png">Image: chart</a>`, `aria-label="Done"`)
	for _, markup := range []string{"<b>bold", "<script>one", "<img src=x", `href="java`, `<img src="http`, "style="} {
		if strings.Contains(strings.ToLower(page.Body), markup) {
			t.Errorf("the page holds %s", markup)
		}
	}
}

package views

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"pgregory.net/rapid"
)

const pullURL = "https://git.example/acme/api/pull/12"

func drawForgeText(source, threadURL string) string {
	var page strings.Builder
	if err := ForgeMarkdown(source, threadURL).Render(context.Background(), &page); err != nil {
		panic(err)
	}
	return page.String()
}

var forgeTexts = []struct{ name, source, want string }{
	{
		"a template",
		"<!-- Thanks! Say what changes,\n\nand why. -->\r\n## What <!-- briefly -->\r\n\r\n- [x] Tests\r\n- [ ] Docs\r\n\r\nPress <kbd>Ctrl</kbd><BR>H<sub>2</sub>O",
		`<h2>What </h2><ul><li><input type="checkbox" disabled checked aria-label="Done"> Tests</li>` +
			`<li><input type="checkbox" disabled aria-label="To do"> Docs</li></ul><p>Press <kbd>Ctrl</kbd><br>H<sub>2</sub>O</p>`,
	},
	{
		"Dependabot",
		"Bumps [x](https://x.example) to 2.\n<details>\n<summary>Commits</summary>\n<blockquote>\n<ul>\n<li><a href=\"https://x.example/c\"><code>ab12</code></a> fix</li>\n</ul>\n</blockquote>\n</details>\n<br />\n\n" +
			"[![Compatibility score](https://badges.example/s)](https://docs.example/s)\n\n[//]: # (dependabot-automerge-start)\n",
		`<p>Bumps <a href="https://x.example">x</a> to 2.</p><details><summary>Commits</summary><blockquote><ul><li><a href="https://x.example/c"><code>ab12</code></a> fix</li></ul></blockquote></details><br>` +
			`<p><a href="https://docs.example/s">Compatibility score</a></p>`,
	},
	{
		"Codecov",
		"<details><summary>Details</summary>\n\n```diff\n+ Hits <10>\n```\n\n| File | Δ |\n|---|--:|\n| a.go | `91% <50%>` |\n\n</details>",
		`<details><summary>Details</summary><pre><code>+ Hits &lt;10&gt;</code></pre><table tabindex="0"><thead><tr><th>File</th><th align="right">Δ</th></tr></thead>` +
			`<tbody><tr><td>a.go</td><td align="right"><code>91% &lt;50%&gt;</code></td></tr></tbody></table></details>`,
	},
	{"a table without end tags", "<table><tr><td>a<td>b<tr><td>c</table>", `<table tabindex="0"><tbody><tr><td>a</td><td>b</td></tr><tr><td>c</td></tr></tbody></table>`},
	{"a list that goes on", "3. c", `<ol start="3"><li>c</li></ol>`},
	{"a screenshot", `<img width="400" alt="the bug" src="https://cdn.example/a.png">`, `<a href="https://cdn.example/a.png">Image: the bug</a>`},
	{"a picture", `<picture><source srcset="https://cdn.example/d.png"><img src="https://cdn.example/l.png"></picture>`, `<p><a href="https://cdn.example/l.png">Image</a></p>`},
	{"a video", `<video src="https://cdn.example/v" controls></video>`, `<p><a href="https://cdn.example/v">Video</a></p>`},
	{"other tags", `<center><font color="red">a</font></center><section>b</section>`, `<div>a</div><div>b</div>`},
	{"types", "Vec<String>, Box<Table>, Pair<A, B>, Fn<P> and Of<B> in [a](#b)", `<p>Vec&lt;String&gt;, Box&lt;Table&gt;, Pair&lt;A, B&gt;, Fn&lt;P&gt; and Of&lt;B&gt; in <a href="` + pullURL + `#b">a</a></p>`},
	{"tags as words", "Put <your name> in <title>, <script> or <details>. **Then** <?php ?>", `<p>Put &lt;your name&gt; in &lt;title&gt;, &lt;script&gt; or &lt;details&gt;. <strong>Then</strong> &lt;?php ?&gt;</p>`},
	{"a tag as a word and as a tag", "Use <pre>:\n```\na\n```", `<p>Use &lt;pre&gt;:</p><pre><code>a</code></pre>`},
	{"tildes", "HEAD~1 and HEAD~2, ~~not~~", `<p>HEAD~1 and HEAD~2, <del>not</del></p>`},
	{"GitLab's quote", "Ann:\r\n>>>\r\nShip?\r\n\r\n- now\r\n>>>\r\nNo.\n>>>\nWhy?\n>>>", `<p>Ann:</p><blockquote><p>Ship?</p><ul><li>now</li></ul></blockquote><p>No.</p><blockquote><p>Why?</p></blockquote>`},
	{"GitLab's image", "![a](https://cdn.example/a.png){width=75%} b", `<p><a href="https://cdn.example/a.png">Image: a</a> b</p>`},
	{"a tag that never ends", "<div>a</div> b <c d", `<div>a</div> b &lt;c d`},

	{"a script", `<script src="https://evil.example/s">if (a<b) alert(1)</script>a <STYLE>p { color: red }</STYLE>b`, `a b`},
	{"attributes", `<p id="a" class="b" style="c" name="d" form="e" hx-get="/f" data-hx-post="/g" onclick="h">x</p>`, `<p>x</p>`},
	{"attributes that Markdown needs", `<ol start='1" id="a'><li><table><td align='left" id="b'>x</table></ol>`, `<ol><li><table tabindex="0"><tbody><tr><td>x</td></tr></tbody></table></li></ol>`},
	{"schemes", "[a](javascript:x) <a href=' JaVa&#9;script:x'>b</a> ![c](data:image/png,x) <vbscript:x> d@e.example", `<p>a b Image: c vbscript:x <a href="mailto:d@e.example">d@e.example</a></p>`},
	{"quotes in an address", `<a href='https://a.example/?"><b>'>x</a>`, `<p><a href="https://a.example/?&#34;&gt;&lt;b&gt;">x</a></p>`},
	{"what loads", `<iframe src="https://e.example"></iframe><link rel="a" href="b"><svg><image href="c"/></svg><meta http-equiv="refresh"><base href="d">`, ``},
	{"a form", `<form action="/logout"><input name="a" type="text"><button type="submit">Go</button></form>`, `Go`},
	{"end tags of the page", "</div></li></td></details></article>a", `&lt;/div&gt;&lt;/details&gt;&lt;/article&gt;a`},
	{"parts of the page", "<li>a<dd>b<td>c<tr>d<summary>e</summary>", ` a b c d e`},
	{"an item that a browser would close a div for", "<ul><li><div><li>a</li></div></li></ul>b", `<ul><li><div></div></li><li>a</li></ul>b`},
	{"a link that stays open", "<a href='https://a.example'>a\n\nb", `<p><a href="https://a.example">a</a></p><p>b</p>`},
}

func TestForgeMarkdownKeepsWhatReadsAndNothingElse(t *testing.T) {
	t.Parallel()
	for _, c := range forgeTexts {
		if got := strings.ReplaceAll(drawForgeText(c.source, pullURL), "\n", ""); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestRelativeLinksLeadToTheForge(t *testing.T) {
	t.Parallel()
	const secret, uuid = "0123456789abcdef0123456789abcdef", "01234567-89ab-cdef-0123-456789abcdef"
	for _, c := range []struct{ thread, address, want string }{
		{"https://lab.example/acme/tools/cli/-/merge_requests/3", "/uploads/" + secret + "/a%20b.png", "https://lab.example/acme/tools/cli/uploads/" + secret + "/a%20b.png"},
		{"https://tea.example/git/acme/issues/issues/3", "/attachments/" + uuid, "https://tea.example/git/acme/issues/attachments/" + uuid},
		{"https://tea.example/acme/api/releases/tag/v1", "attachments/" + uuid, "https://tea.example/acme/api/attachments/" + uuid},
		{pullURL, "/uploads/api", "https://git.example/uploads/api"},
		{pullURL, "/logout", "https://git.example/logout"},
		{pullURL, "../blob/main/a.go#L1", "https://git.example/acme/api/blob/main/a.go#L1"},
		{pullURL, "//other.example/a", "https://other.example/a"},
		{pullURL, "https:/logout", ""},
		{"", "/logout", ""},
		{"/acme/api/pull/12", "#a", ""},
		{"", "https://a.example/b", "https://a.example/b"},
	} {
		want := "<p>x</p>\n"
		if c.want != "" {
			want = `<p><a href="` + c.want + `">x</a></p>` + "\n"
		}
		if got := drawForgeText("[x]("+c.address+")", c.thread); got != want {
			t.Errorf("%s in %s: got %s, want %s", c.address, c.thread, got, want)
		}
	}
}

func TestForgeHTMLGrowsOnlyAsItsTextDoes(t *testing.T) {
	t.Parallel()
	for _, source := range hugeForgeTexts {
		page := drawForgeText(source, pullURL)
		if len(page) > 20*len(source) {
			t.Errorf("%.20q… grows from %d bytes to %d", source, len(source), len(page))
		}
		wantContained(t, page)
	}
}

func TestWhatFollowsAMebibyteIsPlainText(t *testing.T) {
	t.Parallel()
	page := drawForgeText("<b>a</b> "+strings.Repeat("x", 1<<20)+" <b>z</b>", pullURL)
	if !strings.HasPrefix(page, "<p><b>a</b></p>") || !strings.HasSuffix(page, "x &lt;b&gt;z&lt;/b&gt;</pre>") {
		t.Errorf("got %.30s…%s", page, page[len(page)-30:])
	}
}

var hugeForgeTexts = []string{
	strings.Repeat("<div>", 10_000) + "</div>",
	strings.Repeat("<table>a", 10_000) + "</table>",
	`<a href="https://a.example/` + strings.Repeat("x", 1000) + `">` + strings.Repeat("a\n\n", 10_000),
	strings.Repeat("a <!--", 10_000),
	strings.Repeat(">", 50_000),
}

func BenchmarkForgeMarkdown(b *testing.B) {
	for _, source := range hugeForgeTexts {
		b.Run(source[:6], func(b *testing.B) {
			source := strings.Repeat(source, 1<<20/len(source))
			for b.Loop() {
				drawForgeText(source, pullURL)
			}
		})
	}
}

func TestTagsInAnyOrderStayInTheirElement(t *testing.T) {
	t.Parallel()
	pieces := []string{"x", " ", "\n\n", "- ", "> ", "*", "<a href=/a>", "<img src=/a>", "<input type=checkbox>", "<!--", "-->"}
	for name := range strings.FieldsSeq("a b p h1 h2 pre hr br div details summary ul ol li dl dt dd table caption thead tbody tr td svg select") {
		pieces = append(pieces, "<"+name+" x=y>", "</"+name+">")
	}
	rapid.Check(t, func(t *rapid.T) {
		wantContained(t, drawForgeText("<div>"+strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 20, 200).Draw(t, "pieces"), ""), pullURL))
	})
}

func FuzzForgeMarkdown(f *testing.F) {
	for _, c := range forgeTexts {
		f.Add(c.source)
	}
	f.Fuzz(func(t *testing.T, source string) { wantContained(t, drawForgeText(source, pullURL)) })
}

var (
	allowedElements = strings.Fields(`a b strong i em code kbd samp var sub sup del s ins mark small q br p pre h1 h2 h3 h4 h5 h6 hr
		div blockquote details summary ul ol li dl dt dd table caption thead tbody tfoot tr th td input`)
	allowedAttribute = regexp.MustCompile(`^(a href=(https?://[^/]|mailto:).*|table tabindex=0|ol start=\d+|t[hd] align=(left|center|right)|` +
		`input (type=checkbox|disabled=|checked=|aria-label=(Done|To do)))$`)
	tagName = regexp.MustCompile(`</?\w+`)
)

// wantContained parses a drawn text as a browser does, inside elements that stray tags could close.
// The browser must find nothing to repair, and only what is allowed.
func wantContained(t interface{ Fatalf(string, ...any) }, drawn string) {
	page := `<html><head></head><body><table><tbody><tr><td><details><dl><dd><ul><li><div id="text">` + drawn +
		`</div></li></ul></dd></dl></details></td></tr></tbody></table></body></html>`
	document, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatalf("%v: %s", err, drawn)
	}
	var parsed strings.Builder
	if err := html.Render(&parsed, document); err != nil || !slices.Equal(tagName.FindAllString(parsed.String(), -1), tagName.FindAllString(page, -1)) {
		t.Fatalf("a browser reads\n%s\nas\n%s (%v)", page, parsed.String(), err)
	}
	isInside := false
	for node := range document.Descendants() {
		if isInside && node.Type != html.TextNode && (node.Type != html.ElementNode || !slices.Contains(allowedElements, node.Data)) {
			t.Fatalf("%s is in %s", node.Data, drawn)
		}
		for _, a := range node.Attr {
			if isInside && !allowedAttribute.MatchString(node.Data+" "+a.Key+"="+a.Val) {
				t.Fatalf("%s has %s=%q in %s", node.Data, a.Key, a.Val, drawn)
			}
		}
		isInside = isInside || node.Data == "div"
	}
}

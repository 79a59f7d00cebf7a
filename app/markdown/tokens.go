package markdown

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

var (
	// These are taken out before tokenizing, since a "<" in them begins no tag.
	script = regexp.MustCompile(`<(?is:script(?:\s[^<>]*)?>.*?</script\s*>)`)
	style  = regexp.MustCompile(`<(?is:style(?:\s[^<>]*)?>.*?</style\s*>)`)
	// imageSize is what GitLab writes behind an image.
	imageSize = regexp.MustCompile(`^\{(?: *(?:width|height)=[^\s}]+)+ *\}`)
)

// meantTokens gives a page's text and tags as their writer meant them. What only looks like a tag is
// text: Vec<String>, <your name>, "wrap it in <details>". Comments, scripts and styles are left out.
func meantTokens(page string) iter.Seq[html.Token] {
	page = style.ReplaceAllString(script.ReplaceAllString(page, ""), "")
	return func(yield func(html.Token) bool) {
		isPaired, place, isAfterImage := pairTags(page), 0, false
		for raw, token := range tokensIn(page) {
			switch place++; {
			case token.Type == html.TextToken && isAfterImage:
				token.Data = imageSize.ReplaceAllString(token.Data, "")
			case token.Type == html.TextToken:
			case strings.HasPrefix(raw, "<!--"):
				continue
			case !isPaired[place] && !standsAlone(raw, token):
				token = html.Token{Type: html.TextToken, Data: raw}
			}
			if isAfterImage = token.Type != html.TextToken && token.Data == "img"; !yield(token) {
				return
			}
		}
	}
}

// pairTags marks the places, counted from 1, of the start tags that are ended and of the end tags that may end one.
func pairTags(page string) map[int]bool {
	isPaired, hasBegun, open, place := map[int]bool{}, map[string]bool{}, map[string][]int{}, 0
	for raw, token := range tokensIn(page) {
		switch place++; token.Type {
		case html.StartTagToken:
			if details := open["details"]; token.Data == "summary" && len(details) > 0 { // It is meant, even if its end is missing.
				isPaired[details[len(details)-1]] = true
			}
			name := typedName(raw)
			open[name], hasBegun[token.Data] = append(open[name], place), true
		case html.EndTagToken:
			name := typedName(raw)
			if last := len(open[name]) - 1; last >= 0 {
				isPaired[open[name][last]], open[name] = true, open[name][:last]
			}
			isPaired[place] = hasBegun[token.Data]
		default:
		}
	}
	return isPaired
}

// standsAlone tells whether a tag without a partner is markup all the same. One that would hide the rest of the text never is.
func standsAlone(raw string, tag html.Token) bool {
	if tag.Type == html.CommentToken || tag.Type == html.DoctypeToken || slices.Contains(leftOut, tag.Data) {
		return false
	}
	needsNoEnd := slices.Contains([]string{"br", "hr", "wbr"}, tag.Data) || slices.Contains([]string{"p", "li", "dt", "dd", "tr", "th", "td"}, typedName(raw))
	// Markdown makes an image with only empty attributes of ![](), which templates leave to be filled in.
	return needsNoEnd || slices.ContainsFunc(tag.Attr, func(a html.Attribute) bool { return a.Val != "" || tag.Data == "img" && a.Key == "src" })
}

// tokensIn gives each token with its source. A tag that the page ends in is text.
func tokensIn(page string) iter.Seq2[string, html.Token] {
	return func(yield func(string, html.Token) bool) {
		for tokens := html.NewTokenizer(strings.NewReader(page)); ; {
			kind, raw := tokens.Next(), string(tokens.Raw())
			if kind == html.ErrorToken {
				yield(raw, html.Token{Type: html.TextToken, Data: raw})
				return
			}
			tokens.NextIsNotRawText() // A <script> or <title> in prose must not swallow the rest.
			if !yield(raw, tokens.Token()) {
				return
			}
		}
	}
}

// typedName is a tag's name in the letter case in which it was typed.
func typedName(tag string) string {
	name := strings.TrimLeft(tag, "</")
	return name[:strings.IndexAny(name+">", " \t\r\n\f/>")]
}

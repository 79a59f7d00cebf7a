package apptest

import (
	"html"
	"net/url"
	"regexp"
	"strings"
)

var (
	inputTag    = regexp.MustCompile(`<input [^>]*>`)
	textAreaTag = regexp.MustCompile(`(?s)(<textarea [^>]*>)\n?(.*?)</textarea>`)
)

// Form is what a browser would send of the page's first form that posts to action, after these
// names and values were typed. It leaves out checkboxes and radio buttons.
func (r Response) Form(action string, typed ...string) url.Values {
	r.t.Helper()
	markup := r.Find(`(?s)<form [^>]*action="` + regexp.QuoteMeta(action) + `[#"](.*?)</form>`)
	form := url.Values{}
	for _, tag := range inputTag.FindAllString(markup, -1) {
		if kind := attributeOf(tag, "type"); kind != "checkbox" && kind != "radio" {
			form.Add(attributeOf(tag, "name"), attributeOf(tag, "value"))
		}
	}
	for _, area := range textAreaTag.FindAllStringSubmatch(markup, -1) {
		form.Add(attributeOf(area[1], "name"), strings.ReplaceAll(html.UnescapeString(area[2]), "\n", "\r\n"))
	}
	for i := 0; i < len(typed); i += 2 {
		form.Set(typed[i], typed[i+1])
	}
	return form
}

func attributeOf(tag, name string) string {
	_, rest, _ := strings.Cut(tag, " "+name+`="`)
	value, _, _ := strings.Cut(rest, `"`)
	return html.UnescapeString(value)
}

package filter_test

import (
	"slices"
	"strings"
	"testing"

	"belfry/app/filter"
	"belfry/app/model"
)

func suggested(text string, isPersonal bool, names ...string) []string {
	before, after, _ := strings.Cut(text, "|")
	return model.Map(filter.CaretBetween(before, after).Suggest(names, isPersonal), func(s filter.Suggestion) string { return s.Before + "|" + s.After })
}

func TestSuggestionsCompleteTheTermUnderTheCaret(t *testing.T) {
	t.Parallel()
	labels := []string{"debug", "bug", "needs review", "Bug"}
	paths := []string{"README.md", "billing/tax/vat.go", "billing/pay.go", "web/billing/page.ts"}
	for _, c := range []struct {
		text        string
		names, want []string
	}{
		{"la|", nil, []string{"label:|"}},
		{"fix -AU|", nil, []string{"fix -author:|"}},
		{"folder| is:pr", nil, []string{"path:| is:pr"}},
		{"ac|thor:bob", nil, []string{"actor:|bob"}},
		{"-dra|", nil, []string{"-is:draft |"}},
		{"is:pr,re|", nil, []string{"is:pr,release |", "is:pr,unread |"}},
		{"label:bu|", labels, []string{"label:bug |", "label:debug |"}},
		{"label:bu|gs is:pr", labels, []string{"label:bug |is:pr", "label:debug |is:pr"}},
		{"label:ne|,bug", labels, []string{`label:"needs review"|,bug`}},
		{`é -label:BUG, debug,|`, labels, []string{`é -label:BUG, debug,"needs review" |`}},
		{`label:"needs r| is:pr`, labels, []string{`label:"needs review" |is:pr`}},
		{`label:"needs| rev" is:pr`, labels, []string{`label:"needs review" |is:pr`}},
		{"author:|", []string{"bob"}, []string{"author:@me |", "author:bob |"}},
		{"path:|", paths, []string{"path:billing/|", "path:web/|", "path:README.md |"}},
		{"path:bil|", paths, []string{"path:billing/|", "path:web/billing/|"}},
		{"path:billing/|", paths[:3], []string{"path:billing/tax/|", "path:billing/pay.go |"}},
		{"label:debug|", labels, nil},
		{"lable:|", labels, nil},
		{`"la|`, labels, nil},
	} {
		if got := suggested(c.text, true, c.names...); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.text, got, c.want)
		}
	}
}

func TestAFilterWithoutAReaderIsOfferedNothingPersonal(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"rea|", "reason:|", "is:unr|", "unr|", "author:@|"} {
		if personal, other := suggested(text, true), suggested(text, false); len(personal) == 0 || len(other) > 0 {
			t.Errorf("%s: %q with a reader, and %q without", text, personal, other)
		}
	}
}

func FuzzASuggestionKeepsTheTermsBeforeTheCaret(f *testing.F) {
	for _, before := range []string{"", "-", "is:", `label:"a\`, "label: ,, ", "a:b,", "label:“x” ", "path:\xff", "label:a -"} {
		f.Add(before, `b" c`)
	}
	f.Fuzz(func(t *testing.T, before, after string) {
		for _, s := range filter.CaretBetween("is:pr "+before, after).Suggest([]string{"a b", "c/d"}, true) {
			if !strings.HasPrefix(s.Before, "is:pr ") {
				t.Errorf("%q became %q", before, s.Before)
			}
		}
	})
}

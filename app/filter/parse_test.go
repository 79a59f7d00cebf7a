package filter

import (
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func mustParse(t *testing.T, text string) Filter {
	t.Helper()
	f, err := Parse("filter", text)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return f
}

func TestTermsAreReadAsOnGitHub(t *testing.T) {
	t.Parallel()
	got := mustParse(t, `path:billing/** label:"needs review",security -author:renovate -is:draft base:main "rate limit" -wip "OR"`)
	want := Filter{
		{Key: Path, Values: []string{"billing/**"}},
		{Key: Label, Values: []string{"NEEDS REVIEW", "SECURITY"}},
		{Key: Author, Values: []string{"renovate"}, IsNegated: true},
		{Key: Is, Values: []string{Draft}, IsNegated: true},
		{Key: Base, Values: []string{"main"}},
		{Values: []string{"RATE LIMIT"}},
		{Values: []string{"WIP"}, IsNegated: true},
		{Values: []string{"OR"}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestOrdinaryVariationsGiveTheSameFilter(t *testing.T) {
	t.Parallel()
	for clean, variations := range map[string][]string{
		`label:bug,docs is:pr`:     {"LABEL:Bug,DOCS IS:PR", "  label:bug,docs \r\n\tis:pr\n", "\uFEFFlabel: bug, docs is:pr", "label:bug,,docs, is:pr", "label:bug,docs\u00a0is:pull-request"},
		`label:"needs review"`:     {`label:“needs review”`, `label:" needs   review "`, `label: "Needs Review"`},
		`author:renovate`:          {"author:@Renovate", "author:app/renovate"},
		`reason:review_requested`:  {"reason:Review-Requested"},
		`reason:mentioned`:         {"reason:mention"},
		`event:pr:opened`:          {"Event:PR:Opened", `event:"pr:opened"`},
		`path:src/billing/**`:      {"path:src/billing", "path:src/billing/", "path:/src/billing", "path:./src/billing", "path:src//billing/**/**"},
		`path:src/**/*.go`:         {"path:src/**.go"},
		`repo:acme/api`:            {"repo:ACME/Api", "repo:/acme/api/"},
		`org:acme team:acme/infra`: {"org:@Acme team:@acme/Infra"},
	} {
		for _, text := range variations {
			if got, want := mustParse(t, text), mustParse(t, clean); !reflect.DeepEqual(got, want) {
				t.Errorf("%q: got %+v, want %+v", text, got, want)
			}
		}
	}
}

func TestAMistakeIsRefusedWithWhatWasProbablyMeant(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"lable:bug":                   `there is no key "lable"; did you mean "label"?`,
		"is:pr -Athor:bob":            `there is no key "Athor"; did you mean "author"?`,
		"label:a OR label:b":          `a comma means "or"`,
		"(is:pr) x":                   `there are no OR, AND, NOT or brackets`,
		"paths:a":                     `did you mean "path"?`,
		"state:open":                  `did you mean "is"?`,
		"branch:main":                 `did you mean "base"?`,
		"is:darft":                    `"is" has no value "darft"; did you mean "draft"?`,
		"event:comment":               `did you mean "comment:created"?`,
		"reason:review":               `did you mean "review_requested"?`,
		"label: is:pr":                `"label" needs a value after its colon`,
		"author:@":                    `"author" needs a name`,
		`label:"needs review`:         "a quote is not closed",
		"path:*.{go,ts}":              "takes no list in braces",
		"path:a*b*c*d*e*f*g*h*i*j*k*": "more than 10 wildcards",
	} {
		if _, err := Parse("filter", text); err == nil || !strings.HasPrefix(err.Error(), "filter: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: want %q, got %v", text, want, err)
		}
	}
}

func TestASearchTakesAMistakeAsWords(t *testing.T) {
	t.Parallel()
	got, mistakes, err := ParseSearch("filter", "fix: crash is:pr")
	want := Filter{{Values: []string{"FIX:"}}, {Values: []string{"CRASH"}}, {Key: Is, Values: []string{"pr"}}}
	if err != nil || !reflect.DeepEqual(got, want) || len(mistakes) != 1 || !strings.Contains(mistakes[0], `no key "fix"`) {
		t.Errorf("got %+v, %q, %v", got, mistakes, err)
	}
}

func TestLimitsHoldInASearchToo(t *testing.T) {
	t.Parallel()
	mustParse(t, strings.Repeat("é", MaxLength))
	mustParse(t, strings.Repeat("a,b ", MaxValues/2))
	for text, want := range map[string]string{
		strings.Repeat("é", MaxLength+1):          "has 501 characters; the limit is 500",
		strings.Repeat("a,b ", MaxValues/2) + "c": "has 31 terms",
	} {
		if _, _, err := ParseSearch("filter", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestAQuotedValueIsReadBackWhole(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		name := Clean(rapid.StringOfN(rapid.RuneFrom([]rune(`aB is:,-"“”\é`)), 1, 12, -1).Draw(t, "name"))
		if name == "" {
			t.Skip()
		}
		got, err := Parse("filter", "label:"+Quote(name)+" is:pr")
		if want := (Filter{{Key: Label, Values: []string{fold(name)}}, {Key: Is, Values: []string{"pr"}}}); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s: got %+v, %v", Quote(name), got, err)
		}
	})
}

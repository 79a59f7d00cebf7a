package filter

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"belfry/app/model"
)

func FuzzParse(f *testing.F) {
	for _, text := range []string{
		`path:billing/** label:"needs review",security -author:renovate -is:draft base:main #12`,
		"-\"\\\"\xff, is: ,path:[{**",
		`repo:acme/* org:acme forge:corp actor:@me reason:mention event:pr:opened team:infra “rate limits”`,
		"is:0",
		"label:bug, path:billing crash",
		"label: is:unread crash",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		terms, mistakes, err := ParseSearch("filter", text)
		wantRefusalWithCause(t, text, mistakes, err)
		if err != nil {
			return
		}
		if stored := Of(Clean(text)); !reflect.DeepEqual(terms, stored) {
			t.Errorf("as it is stored, it reads %+v and not %+v", stored, terms)
		}
		for _, key := range []Key{Is, Path} {
			want := slices.DeleteFunc(slices.Clone(terms), func(term Term) bool { return term.Key == key })
			if written := Without(text, key); !slices.EqualFunc(Of(written), want, func(a, b Term) bool { return reflect.DeepEqual(a, b) }) {
				t.Fatalf("without %s it is written %q, which reads %+v and not %+v", key, written, Of(written), want)
			}
		}
		wantConsistentAnswers(t, terms)
	})
}

// wantRefusalWithCause checks that Parse refuses exactly what a search refuses or finds a mistake in, and says why.
func wantRefusalWithCause(t *testing.T, text string, mistakes []string, searchErr error) {
	_, err := Parse("filter", text)
	if (err != nil) != (searchErr != nil || len(mistakes) > 0) {
		t.Fatalf("Parse gives %v, and a search %q and %v", err, mistakes, searchErr)
	}
	if err == nil {
		return
	}
	causes := []string{"the limit is", "did you mean", "there are no OR", "needs a value", "needs a name", "wildcards", "braces", "quote is not closed"}
	refusal, isRefusal := errors.AsType[*model.Error](err)
	if !isRefusal || refusal.Kind != model.KindInvalid || refusal.Field != "filter" || !utf8.ValidString(refusal.Message) ||
		!slices.ContainsFunc(causes, func(cause string) bool { return strings.Contains(refusal.Message, cause) }) {
		t.Fatalf("the refusal is %#v", err)
	}
}

// wantConsistentAnswers matches a subject of which all is known, so either a term or its opposite must match.
func wantConsistentAnswers(t *testing.T, terms Filter) {
	subject, all := samplePull(), Yes
	for _, term := range terms {
		opposite := term
		opposite.IsNegated = !term.IsNegated
		got := Filter{term}.Match(&subject)
		if got == Maybe || got == (Filter{opposite}).Match(&subject) || slices.Contains(term.Values, "") {
			t.Fatalf("%+v answers %d", term, got)
		}
		all = min(all, got)
	}
	if got := terms.Match(new(samplePull())); got != all {
		t.Fatalf("%+v answers %d, and its terms %d", terms, got, all)
	}
}

func FuzzQuote(f *testing.F) {
	for _, value := range []string{"needs review", `-a,"b\`, "fix:", "“x”", "OR", "(is:pr"} {
		f.Add(value)
	}
	f.Fuzz(func(t *testing.T, value string) {
		if value = Clean(value); value == "" || len(value) > MaxLength/5 {
			return
		}
		text := "label:" + Quote(value) + " " + QuoteWord(value) + " is:pr"
		want := Filter{{Key: Label, Values: []string{fold(value)}}, {Values: []string{fold(value)}}, {Key: Is, Values: []string{"pr"}}}
		if got, err := Parse("filter", text); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s reads %+v, %v", text, got, err)
		}
	})
}

// GlobMatches passes over most names without asking the matcher, which must never change the answer.
func FuzzGlob(f *testing.F) {
	f.Add("billing/*/v?t.go", "README.md\nbilling/tax/vat.go")
	f.Add("**.tsx", "web/app/[id]/page.tsx")
	f.Fuzz(func(t *testing.T, typed, names string) {
		if len(names) > 200 || !utf8.ValidString(names) {
			return
		}
		names = strings.Join(strings.Fields(names), "\n")
		for _, key := range []Key{Path, Base, Repo, Org} {
			terms, err := Parse("filter", string(key)+":"+Quote(Clean(typed)))
			if err != nil {
				continue
			}
			glob := terms[0].Values[0]
			want := slices.ContainsFunc(strings.Fields(names), func(name string) bool { return doublestar.MatchUnvalidated(escaper.Replace(glob), name) })
			if got := GlobMatches(glob, names); got != want {
				t.Fatalf("%q on %q gives %t", glob, names, got)
			}
		}
	})
}

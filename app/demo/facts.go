package demo

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"belfry/app/hub/local"
)

// labelWords gives a thread each label for which its title has one of the words.
var labelWords = map[string][]string{
	"bug":           {"fix", "fail", "ignores", "negative", "hidden", "flicker", "loses", "hangs", "unreadable", "skip"},
	"performance":   {"cache", "index", "slow", "lazily", "preload", "bundle", "paginate", "twelve"},
	"security":      {"keys", "token", "logging", "limits", "certificate", "digest"},
	"checkout":      {"basket", "baskets", "checkout", "card", "refunds", "payment", "delivery"},
	"accessibility": {"focus", "readers", "colours"},
	"database":      {"table", "primary", "replica", "database", "postgres", "backup", "outbox"},
	"docs":          {"document", "guide", "describe", "report"},
	"dependencies":  {"update"},
}

// extensions has the labels that name a folder, with the ending of its files.
var extensions = map[string]string{"checkout": ".go", "docs": ".md", "database": ".sql"}

// factsOf makes up labels, branches, paths and a size. They follow from the title, so a thread has the same ones each time.
func factsOf(title string) local.Facts {
	words := strings.Fields(strings.ToLower(title))
	var labels []string
	for label, signs := range labelWords {
		if slices.ContainsFunc(signs, func(sign string) bool { return slices.Contains(words, sign) }) {
			labels = append(labels, label)
		}
	}
	sum := int64(crc32.ChecksumIEEE([]byte(title)))
	files := 1 + sum%4*(sum%7)
	slices.Sort(labels)
	folder := "server"
	if i := slices.IndexFunc(labels, func(label string) bool { return extensions[label] != "" }); i >= 0 {
		folder = labels[i]
	}
	var paths []string
	for i := range int(files) {
		paths = append(paths, fmt.Sprintf("%s/%s_%d%s", folder, words[len(words)-1], i+1, cmp.Or(extensions[folder], ".go")))
	}
	return local.Facts{
		Labels: &labels, Base: new(mainBranch), Head: new(strings.Join(words[:min(len(words), 3)], "-")),
		Paths: &paths, Additions: new(files * (4 + sum%37)), Deletions: new(files * (1 + sum%13)),
	}
}

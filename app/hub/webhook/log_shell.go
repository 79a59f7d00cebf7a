package webhook

import (
	"crypto/rand"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"belfry/app/model"
)

// shell quotes text for a POSIX shell. A text may hold placeholders, which the shell fills in. They are
// letters and digits, so they pass unchanged through a URL or JSON, and random, so nobody's title can hold one.
type shell struct {
	mark       string
	expansions []string
	variables  []model.CurlVariable
}

func newShell() *shell { return &shell{mark: rand.Text()} }

// expansion is the placeholder for some code, such as $(date).
func (s *shell) expansion(code string) string {
	s.expansions = append(s.expansions, code)
	return s.mark + strconv.Itoa(len(s.expansions)-1) + s.mark
}

var notInVariable = regexp.MustCompile(`[^A-Z0-9]+`)

// variable is the placeholder for a new variable, whose name is as near to the one given as the shell allows.
func (s *shell) variable(name, holds string) string {
	name = strings.Trim(notInVariable.ReplaceAllString(strings.ToUpper(name), "_"), "_")
	free := name
	for i := 2; slices.ContainsFunc(s.variables, func(v model.CurlVariable) bool { return v.Name == free }); i++ {
		free = name + "_" + strconv.Itoa(i)
	}
	s.variables = append(s.variables, model.CurlVariable{Name: free, Holds: holds})
	return s.expansion("${" + free + "}")
}

// word quotes a text as one word. Splitting it at the mark leaves the placeholders' numbers at the odd places.
func (s *shell) word(text string) string {
	parts := strings.Split(text, s.mark)
	if len(parts) == 1 {
		return quote(text)
	}
	isPlain := !strings.ContainsAny(text, "$`\"\\!")
	for i, part := range parts {
		if i%2 == 1 {
			number, _ := strconv.Atoi(part) // expansion wrote it
			parts[i] = s.expansions[number]
		}
		switch {
		case isPlain:
		case i%2 == 1:
			parts[i] = `"` + parts[i] + `"`
		default:
			parts[i] = quote(part)
		}
	}
	if isPlain {
		return `"` + strings.Join(parts, "") + `"`
	}
	return strings.Join(parts, "")
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// print is a command that writes exactly these bytes. What a page, a clipboard or a terminal
// would change or act on, such as a carriage return or a tab, is written in octal.
func (s *shell) print(text string) string {
	isAtRisk := func(r rune) bool { return r == utf8.RuneError || r != '\n' && !unicode.IsPrint(r) }
	if !strings.ContainsFunc(text, isAtRisk) {
		return "printf %s " + s.word(text)
	}
	var escaped strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if isAtRisk(r) || r == '\\' {
			for _, b := range []byte(text[:size]) {
				fmt.Fprintf(&escaped, `\0%03o`, b)
			}
		} else {
			escaped.WriteRune(r)
		}
		text = text[size:]
	}
	return "printf %b " + s.word(escaped.String())
}

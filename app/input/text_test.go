package input

import "testing"

func TestTerminalCodesAreRemovedWhole(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"\x1b[31mFAIL\x1b[0m: login":                              "FAIL: login",
		"a\x1b[1;38;5;196mb\x1b[m\x1b[2Kc":                        "abc",
		"\u009b32mok\x1b(B":                                       "ok",
		"see \x1b]8;;https://example.com\x1b\\this\x1b]8;;\a one": "see this one",
		"a lone\x1bescape, and [31m as text":                      "a lone escape, and [31m as text",
	} {
		if got := OneLine(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

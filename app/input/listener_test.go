package input_test

import (
	"testing"

	"belfry/app/input"
)

func TestAListenersURLMayLeaveOutItsSchemeAndHost(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"HTTPS://LocalHost:3000/Hook#top": "https://localhost:3000/Hook",
		"localhost:3000/hook":             "http://localhost:3000/hook",
		"3000":                            "http://localhost:3000",
		":3000/hook":                      "http://localhost:3000/hook",
		"127.0.0.1:3000":                  "http://127.0.0.1:3000",
		"[::1]:3000/hook?back=http://a":   "http://[::1]:3000/hook?back=http://a",
		"":                                "",
		"/hook":                           "",
		"localhost:port":                  "",
		"localhost:0":                     "",
		"file:///hook":                    "",
	} {
		var got string
		if u, err := input.ParseListenerURL("url", " "+text+"\n"); err == nil {
			got = u.String()
		}
		if got != want {
			t.Errorf("%q: want %q, got %q", text, want, got)
		}
	}
}

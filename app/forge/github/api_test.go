package github

import "testing"

func TestTheAPIIsWhereEachKindOfGitHubKeepsIt(t *testing.T) {
	t.Parallel()
	for url, want := range map[string]string{
		"https://github.com":           "https://api.github.com",
		"https://GitHub.com":           "https://api.github.com",
		"http://github.com":            "https://api.github.com",
		"https://www.github.com":       "https://api.github.com",
		"https://github.com:443":       "https://api.github.com",
		"http://sample.ghe.com":        "https://api.sample.ghe.com",
		"https://github.com.example":   "https://github.com.example/api/v3",
		"https://sample.ghe.com":       "https://api.sample.ghe.com",
		"https://github.example":       "https://github.example/api/v3",
		"https://git.example/.ghe.com": "https://git.example/.ghe.com/api/v3",
		"http://git.example:8080":      "http://git.example:8080/api/v3",
	} {
		if got := apiBase(url); got != want {
			t.Errorf("%s: %s, want %s", url, got, want)
		}
	}
}

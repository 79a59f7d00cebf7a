package views

import "belfry/app/model"

// tokenGuide is how a person makes their own token on one kind of forge.
type tokenGuide struct {
	path   string // of the forge's form, with the scopes filled in if it takes them
	how    string
	scopes []tokenScope
}

type tokenScope struct{ name, why string }

var tokenGuides = map[model.ForgeKind]tokenGuide{
	model.GitHub: {
		"/settings/tokens/new?description=Belfry&scopes=notifications,repo",
		"It must be a classic token. The form opens with these scopes ticked:",
		[]tokenScope{{"notifications", "to list your notifications and mark them"}, {"repo", "to read what happened in private repositories, and to comment and review"}},
	},
	model.GitLab: {
		"/-/user_settings/personal_access_tokens?name=Belfry&scopes=api",
		"The form opens with this scope ticked:",
		[]tokenScope{{"api", "to read your to-do list, mark its items done, and comment and review"}},
	},
	model.Gitea: {
		"/user/settings/applications",
		"Under “Generate New Token”, choose access to all repositories, and these permissions:",
		[]tokenScope{
			{"write:issue", "issue: Read and Write"},
			{"write:notification", "notification: Read and Write"},
			{"write:repository", "repository: Read and Write, to approve and ask for changes. With Read, all else works"},
			{"read:user", "user: Read"},
		},
	},
}

// TokenFormURL is where the forge at an address hands out a token.
func TokenFormURL(kind model.ForgeKind, address string) string {
	return address + tokenGuides[kind].path
}

// RemoveOwnTokenQuestion is asked before people remove their own token.
func RemoveOwnTokenQuestion(t model.ForgeToken) Question {
	return Question{
		Title: "Remove your token for " + t.Connection.Name + "?",
		Effects: []string{
			"Belfry stops polling " + t.Connection.URL + " for you. All that only this token brought leaves your inbox and Reviews, including what you saved or snoozed.",
			"Your account there stays linked, so what a team’s webhook brings still arrives. Your notifications on the forge stay as they are.",
			"To keep those threads, cancel and replace the token instead.",
		},
		Yes: "Remove the token", Back: model.ForgeTokensPath,
	}
}

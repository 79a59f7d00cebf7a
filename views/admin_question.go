package views

import "belfry/app/model"

// MakeAdminQuestion is asked before someone becomes an administrator of Belfry.
func MakeAdminQuestion(user model.User) Question {
	return Question{
		Title:   "Make " + user.Login + " an administrator?",
		Effects: []string{user.Login + " will be able to read every repository, private ones too, to act as anyone, and to remove other administrators."},
		Yes:     "Make an administrator", Back: PersonPath(user.Login),
	}
}

// StepDownQuestion is asked before administrators give up their own rights.
func StepDownQuestion(user model.User) Question {
	return Question{
		Title:   "Stop being an administrator?",
		Effects: []string{"You lose the administration pages at once. Only another administrator can give them back to you."},
		Yes:     "Step down", Back: PersonPath(user.Login),
	}
}

// OpenRepoQuestion is asked before a private repository is opened.
func OpenRepoQuestion(repo model.Repo) Question {
	return Question{
		Title:   "Open " + repo.FullName + " to every account?",
		Effects: []string{"Everyone who can sign in to Belfry will be able to read all of its threads, including what was written while it was private, and to open issues and comment."},
		Yes:     "Open it to every account", Back: AdminRepoPath(repo.Slug) + "#visibility",
	}
}

// DeleteTeamQuestion is asked before a local team is deleted.
func DeleteTeamQuestion(org model.Org, team string) Question {
	return Question{
		Title:   "Delete the team @" + org.Name + "/" + team + "?",
		Effects: []string{"The review requests to this team are deleted with it, for good. Its members keep their accounts and their access."},
		Yes:     "Delete the team", Back: AdminOrgPath(org.Slug) + "#teams",
	}
}

// RestoreLeaverQuestion is asked before an account is restored that the rule for leavers would suspend.
func RestoreLeaverQuestion(user model.User) Question {
	return Question{
		Title: "Restore " + user.Login + " until the next sync?",
		Effects: []string{
			user.Login + " belongs to no admitted organization. Restoring lets their password and API tokens work again, but the next sync that can list the members suspends the account once more. Syncs run every 15 minutes.",
			"To bring " + user.Login + " back for good, add them to an admitted organization on the forge, and keep their account there linked.",
		},
		Yes: "Restore for now", Back: PersonPath(user.Login),
	}
}

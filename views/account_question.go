package views

import "belfry/app/model"

// RevokeTokenQuestion is asked on the page at path, which lists the token.
func RevokeTokenQuestion(token model.APIToken, path string) Question {
	return Question{
		Title:   "Revoke the token “" + token.Name + "”?",
		Effects: []string{"Whatever uses this token stops working at once. A revoked token cannot be brought back."},
		Yes:     "Revoke the token", Back: path + "#tokens",
	}
}

// UnlinkOwnQuestion is asked before people unlink a forge account that has their own token, or is the only one that they can sign in with.
func UnlinkOwnQuestion(link EndingLink) Question {
	var effects []string
	if link.HasOwnToken {
		effects = append(effects, "Your own token for "+link.Connection.Name+" is removed too. All that only it brought leaves your inbox and Reviews.")
	}
	if link.IsOnlyWayIn {
		effects = append(effects, "You have no password, and no other forge to sign in through. Unless you set a password before you are signed out, you will need a password link to get back in.")
	}
	return Question{Title: "Unlink " + forgeAccountName(link) + "?", Effects: effects, Yes: "Unlink", Back: AccountPath + "#forges"}
}

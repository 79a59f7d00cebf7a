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

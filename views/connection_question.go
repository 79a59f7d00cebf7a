package views

import (
	"belfry/app/model"
	"belfry/app/rules"
)

// EndingLink is a link between accounts that someone is about to end.
type EndingLink struct {
	model.IdentityLink
	HasOwnToken bool // of its user, which goes with it
}

func forgeAccountName(link EndingLink) string {
	return identityName(model.LinkedIdentity{Login: link.ForgeLogin, ForgeID: link.ForgeID}) + " on " + link.Connection.Name
}

// linkLosses says what a user loses with a link.
func linkLosses(link EndingLink) []string {
	login := link.User.Login
	losses := []string{login + " stops hearing from that forge account, and can no longer read what it may read."}
	if link.HasOwnToken {
		losses = append(losses, login+"’s own token for "+link.Connection.Name+" is removed, with all that only it brought.")
	}
	switch {
	case link.IsOnlyAdmission && link.User.SuspendedAt != 0:
		return append(losses, login+" stays suspended, even if that forge account joins an admitted organization again.")
	case link.IsOnlyAdmission:
		return append(losses, "The account "+login+" was made by signing in through a forge. Without this link it belongs to no admitted organization, so the next sync that can list their members suspends it.")
	case link.IsOnlyWayIn:
		return append(losses, login+" has no password and no other forge to sign in through, and will need a password link to get in.")
	default:
		return losses
	}
}

// MoveLinkQuestion is asked on the page at path before a forge account passes to another user.
func MoveLinkQuestion(link EndingLink, to model.User, path string) Question {
	gain := "It is linked to the Belfry account " + link.User.Login + " now. After the move, whoever signs in with that forge account is signed in to Belfry as " +
		to.Login + ", with " + to.Login + "’s inbox and access."
	if to.IsAdmin {
		gain += " That includes the rights of an administrator."
	}
	return Question{
		Title:   "Move the forge account " + forgeAccountName(link) + " to " + to.Login + "?",
		Effects: append([]string{gain}, linkLosses(link)...),
		Yes:     "Move the link", Back: path + "#identities",
	}
}

// UnlinkQuestion is asked on the page at path before an administrator ends a link that its user depends on.
func UnlinkQuestion(link EndingLink, path string) Question {
	return Question{
		Title:   "Unlink " + forgeAccountName(link) + " from " + link.User.Login + "?",
		Effects: linkLosses(link),
		Yes:     "Unlink", Back: path + "#identities",
	}
}

// RemoveForgeTokenQuestion is asked before a connection goes back to the access rules that apply without a token.
func RemoveForgeTokenQuestion(c model.Connection) Question {
	return Question{
		Title: "Remove the API token of " + c.Name + "?",
		Effects: []string{
			"Without a token, Belfry cannot ask " + c.Kind.Label() + " who may read what. Everyone who ever took part in a private thread can then read it here again and hear of it, including people who were removed from its repository.",
			"Belfry also forgets the forge’s readers, teams and watchers, stops catching up on missed events, and no longer suspends people who leave.",
			"To replace the token, cancel and save the new one instead.",
		},
		Yes: "Remove the token", Back: c.Path() + "#sync",
	}
}

// MoveConnectionQuestion is asked before a connection on which people use their own tokens gets another address.
func MoveConnectionQuestion(c model.ConnectionSummary, address string) Question {
	q := Question{
		Title: "Change the address of " + c.Name + " to " + address + "?",
		Effects: []string{
			ownTokenUsers(c.OwnTokens) + " there. A token is sent only to the address that it was given for, so nothing arrives through one until its owner pastes it again.",
		},
		Yes: "Change the address", Back: c.Path(),
	}
	if c.HasToken {
		q.Secret = movedTokenField
		q.Secret.Required = true
	}
	return q
}

// EndSignInQuestion is asked before a connection's OAuth application is deleted.
func EndSignInQuestion(c model.Connection, setup model.ForgeSetup) Question {
	effects := []string{"People who have no password and no other forge cannot sign in again until they get a password link. Those who are signed in stay signed in."}
	if !signsInThroughApp(setup) {
		effects = append(effects, "Belfry forgets the client secret, so you will need it to turn sign-in back on.")
	}
	return Question{Title: "Turn off sign-in through " + c.Name + "?", Effects: effects, Yes: "Turn sign-in off", Back: c.Path() + "#oauth"}
}

// DropOrgsQuestion is asked before organizations stop being admitted.
func DropOrgsQuestion(c model.Connection, dropped []string, areAnyLeft bool) Question {
	effects := []string{"Nobody can then sign in through " + c.Name + ", and its syncs suspend nobody for leaving."}
	if areAnyLeft {
		effects = []string{"Members who belong to no other admitted organization can no longer sign in through " + c.Name + "."}
		if c.HasToken {
			effects = append(effects, "If their Belfry accounts were made by signing in, the sync suspends them: they are signed out, and their API tokens stop.")
		}
	}
	return Question{Title: "Stop admitting " + rules.List(dropped) + "?", Effects: effects, Yes: "Stop admitting", Back: c.Path() + "#admitted"}
}

// EraseExcerptsQuestion is asked before a connection stops keeping excerpts.
func EraseExcerptsQuestion(c model.Connection) Question {
	return Question{
		Title: "Turn off and erase the excerpts of " + c.Name + "?",
		Effects: []string{
			"Every excerpt from this forge is erased, also those that people’s own tokens brought. The inbox and mail then say only what happened.",
			"Turning them on again does not undo that. Backups, and mail that has been sent, keep what they have.",
		},
		Yes: "Turn off and erase", Back: c.Path() + "#excerpts",
	}
}

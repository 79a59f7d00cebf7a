package views

import (
	"slices"
	"strings"

	"belfry/app/model"
)

// ForgesPage is what /settings/forges shows.
type ForgesPage struct {
	Tokens   []model.ForgeToken
	Accounts []model.ForgeAccount // one for each connection
	Form     ForgeForm
	Err      error
}

// ForgeForm is the forge that was chosen for a token: a connection, or one of newForges with its address and name.
type ForgeForm struct{ Connection, NewForge, URL string }

// newForge is a forge that an administrator can name.
type newForge struct {
	key, label string
	kind       model.ForgeKind
	url        string // what its address starts out as
	isHosted   bool   // it has no other address
}

var newForges = []newForge{
	{"github", "GitHub", model.GitHub, "https://github.com", true},
	{"github-enterprise", "GitHub Enterprise", model.GitHub, "", false},
	{"gitlab", "GitLab", model.GitLab, "https://gitlab.com", false},
	{"gitea", "Gitea", model.Gitea, "", false},
	{"forgejo", "Forgejo", model.Gitea, "", false},
}

func (f ForgeForm) newForge() newForge {
	if i := slices.IndexFunc(newForges, func(forge newForge) bool { return forge.key == f.NewForge }); i >= 0 {
		return newForges[i]
	}
	return newForge{}
}

// Kind is empty unless the form names a new forge.
func (f ForgeForm) Kind() model.ForgeKind { return f.newForge().kind }

// CheckAddress refuses a new forge without an address. The default would send a token for GitHub Enterprise to github.com.
func (f ForgeForm) CheckAddress() error {
	if f.Kind() != "" && strings.TrimSpace(f.URL) == "" {
		return model.Invalid("url", "is required")
	}
	return nil
}

// forgeChoice is a forge for which a token can be added: one that is connected, or else a new one.
type forgeChoice struct {
	newForge
	account  model.ForgeAccount
	isChosen bool
}

func (c forgeChoice) isNew() bool { return c.key != "" }

func (c forgeChoice) href() string {
	if c.isNew() {
		return model.ForgeTokensPath + "?new=" + c.key
	}
	return ownTokenPath(c.account.Connection)
}

// ownTokenPath is the page with a connection chosen.
func ownTokenPath(c model.Connection) string { return model.ForgeTokensPath + "?connection=" + c.Name }

func connectionLabel(c model.Connection) string {
	if strings.EqualFold(c.Name, c.Kind.Label()) {
		return c.Kind.Label() + " (" + forgeHost(c.URL) + ")"
	}
	return c.Kind.Label() + " (" + c.Name + ")"
}

// choices lists the forges that have no token yet. Someone with no token at all starts at the first.
func (p ForgesPage) choices(user model.User) (choices []forgeChoice) {
	for _, account := range p.Accounts {
		c := account.Connection
		if !slices.ContainsFunc(p.Tokens, func(t model.ForgeToken) bool { return t.Connection.ID == c.ID }) {
			forge := newForge{label: connectionLabel(c), kind: c.Kind, url: c.URL, isHosted: true}
			choices = append(choices, forgeChoice{forge, account, p.names(c)})
		}
	}
	for _, forge := range newForges {
		isChosen := forge.key == p.Form.NewForge
		isConnected := forge.isHosted && slices.ContainsFunc(p.Accounts, func(a model.ForgeAccount) bool { return a.Connection.URL == forge.url })
		if user.IsAdmin && (isChosen || !isConnected) {
			choices = append(choices, forgeChoice{newForge: forge, isChosen: isChosen})
		}
	}
	if len(choices) > 0 && len(p.Tokens) == 0 && !slices.ContainsFunc(choices, func(c forgeChoice) bool { return c.isChosen }) {
		choices[0].isChosen = true
	}
	return choices
}

func (p ForgesPage) names(c model.Connection) bool {
	return p.Form.NewForge == "" && strings.EqualFold(p.Form.Connection, c.Name)
}

// errOfToken is why a replacement for the token was refused.
func (p ForgesPage) errOfToken(t model.ForgeToken) error {
	if p.names(t.Connection) {
		return p.Err
	}
	return nil
}

// errOfNew is why a token for a further forge was refused.
func (p ForgesPage) errOfNew() error {
	if slices.ContainsFunc(p.Tokens, func(t model.ForgeToken) bool { return p.names(t.Connection) }) {
		return nil
	}
	return p.Err
}

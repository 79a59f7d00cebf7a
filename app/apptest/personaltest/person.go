package personaltest

import (
	"net/http"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/forgetest"
)

// The connection's name, and where people's own tokens are in the API.
const (
	Connection = "corp"
	TokensAPI  = "/api/user/forge-tokens"
	TokenAPI   = TokensAPI + "/" + Connection
)

// Person has the same login in Belfry and on the forge. Their client is their own browser, and not Sudo.
type Person struct {
	apptest.Client
	Login   string
	Account *forgetest.Account
	// Token is the one that they pasted last.
	Token *forgetest.OwnToken

	world World
	// earlierWrites is how many there were when Token was accepted. Gitea's scopes are checked by marking a notification that does not exist.
	earlierWrites int
}

// Person signs someone in, who has pasted no token yet.
func (w World) Person(login string) *Person {
	w.T.Helper()
	return &Person{Client: w.SignIn(login), Login: login, Account: w.Forge.Account(login), world: w}
}

// Join has someone paste a token, and waits for the end of its import.
func (w World) Join(login string) *Person {
	w.T.Helper()
	p := w.Person(login)
	p.Paste()
	p.AwaitImport()
	return p
}

// Paste makes a token on the forge, with all the scopes if none is given. Belfry must accept it. It does not wait for a poll.
func (p *Person) Paste(scopes ...string) apptest.Response {
	p.App.T.Helper()
	p.Token = p.Account.Token(scopes...)
	answer := p.Offer(p.Token.Secret).Want(http.StatusCreated)
	p.earlierWrites = len(p.Account.Writes())
	return answer
}

// Writes lists the requests that may change something, since the person's token was accepted.
func (p *Person) Writes() []string { return p.Account.Writes()[p.earlierWrites:] }

// Offer gives Belfry a token, and accepts any answer.
func (p *Person) Offer(secret string) apptest.Response {
	p.App.T.Helper()
	p.world.Name()
	p.App.Jump(pace)
	return p.Try(http.MethodPost, TokensAPI, apptest.JSON{"connection": Connection, "token": secret})
}

// TokenState is a person's own token, as the API gives it.
type TokenState struct {
	Connection   string
	ForgeLogin   string    `json:"forge_login"`
	PolledAt     time.Time `json:"polled_at"`
	NextPollAt   time.Time `json:"next_poll_at"`
	Error        string
	Refused      bool
	WaitingMarks int `json:"waiting_marks"`
	Import       *ImportProgress
}

// ImportProgress is how far a token's first poll has got.
type ImportProgress struct {
	Listing     bool
	Found, Done int
}

// Tokens lists the person's own tokens.
func (p *Person) Tokens() []TokenState {
	p.App.T.Helper()
	var list struct{ Items []TokenState }
	p.Get(TokensAPI).Into(&list)
	return list.Items
}

// State reads the person's only token.
func (p *Person) State() TokenState {
	p.App.T.Helper()
	tokens := p.Tokens()
	if len(tokens) != 1 {
		p.App.T.Fatalf("want one token of %s, got %+v", p.Login, tokens)
	}
	return tokens[0]
}

// AwaitImport lets time go by until the token's import has ended.
func (p *Person) AwaitImport() {
	p.App.T.Helper()
	p.world.PassUntil(10*time.Minute, p.Login+"'s import has ended", func() bool { return p.State().Import == nil })
}

// Poll moves the clock to the token's next poll, which must succeed.
func (p *Person) Poll() {
	p.App.T.Helper()
	p.App.Settle()
	before := p.State()
	// The API gives whole seconds, and a poll leaves the news of its own second for later.
	p.App.Advance(max(before.NextPollAt.Sub(p.App.Now()), pace) + time.Second)
	if after := p.State(); after.Error != "" || !after.PolledAt.After(before.PolledAt) {
		p.App.T.Fatalf("%s's token was not polled: it went from %+v to %+v", p.Login, before, after)
	}
}

// Notices reads the sentences above the person's inbox.
func (p *Person) Notices() (sentences []string) {
	p.App.T.Helper()
	p.App.Settle()
	var list struct{ Items []struct{ Message string } }
	p.Get(apptest.Notifications + "/notices").Into(&list)
	for _, notice := range list.Items {
		sentences = append(sentences, notice.Message)
	}
	return sentences
}

//go:build bench

package bench

import (
	"fmt"

	"belfry/app/apptest/forgetest"
	"belfry/app/hub/account"
	"belfry/app/model"
	"belfry/e2e/rig"
)

// tokenOwner hears of a forge only through their own token. Each working day brings them one issue.
type tokenOwner struct {
	*soakedBelfry
	login   string
	own     rig.Client // Nothing that is done with Sudo reaches a forge.
	forge   *forgetest.Forge
	account *forgetest.Account
	repo    *forgetest.Repo
	issue   *forgetest.Thread
	title   string
}

func newTokenOwner(b *soakedBelfry, kind model.ForgeKind) *tokenOwner {
	forge := forgetest.New(b.t, kind, b.now)
	o := &tokenOwner{soakedBelfry: b, login: string(kind) + "-reader", forge: forge}
	forge.UseRealPages()
	o.account, o.repo = forge.Account(o.login), forge.Org("oss", "alice", o.login).Repo("library", true)
	o.repo.Grant(forgetest.Member, o.login)
	b.api.Post("/api/admin/connections", rig.JSON{"name": kind, "kind": kind, "url": forge.URL})
	o.own = b.addAccount(account.NewUser{Login: o.login, Email: o.login + "@example.com"})
	o.own.Post("/api/user/forge-tokens", rig.JSON{"connection": kind, "token": o.account.Token().Secret})
	return o
}

// workAnHour leaves two hours between steps, which is time for the poll and for the marks.
func (o *tokenOwner) workAnHour() {
	o.forge.ForgetRequests() // They would look like a leak of Belfry's.
	switch o.now().Hour() - dayBegins {
	case 0:
		o.title = fmt.Sprint("A sample issue of ", o.now().Format("2 January 2006"))
		o.issue = o.repo.OpenIssue("alice", o.title, "What do you think, @"+o.login)
	case 2:
		if !o.hasLine(o.login, "inbox", o.title) {
			o.t.Fatalf("%q has not reached the inbox of %s", o.title, o.login)
		}
		o.issue.Close("alice")
	case 4, 6:
		o.own.Post(inboxAPI+"/read", rig.JSON{"all": true})
	case 8:
		if unread := o.account.Unread(); len(unread) > 0 {
			o.t.Fatalf("%s has read everything in Belfry, and the forge still has %q", o.login, unread)
		}
	}
}

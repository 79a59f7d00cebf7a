package connection

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"belfry/app/forge"
	"belfry/app/hub/access"
	"belfry/app/hub/account"
	"belfry/app/hub/ingest"
	"belfry/app/model"
	"belfry/db"
)

// SignInForges lists the connections through which someone can sign in.
func (f *Forges) SignInForges(ctx context.Context) ([]model.Connection, error) {
	rows, err := f.db.SignInConnections(ctx)
	if err != nil {
		return nil, fmt.Errorf("list the connections with sign-in: %w", err)
	}
	return model.Map(rows, db.Connection.Model), nil
}

func (f *Forges) forgeSignIn(ctx context.Context, connection model.Connection) (forge.SignIn, error) {
	row, err := f.db.OAuthApp(ctx, connection.ID)
	if err != nil {
		return forge.SignIn{}, db.OrNotFound(err, "connection "+model.Quote(connection.Name))
	}
	secret, err := f.keys.Unseal(row.ClientSecret)
	if err != nil {
		return forge.SignIn{}, err
	}
	app := forge.OAuthApp{ClientID: row.ClientID, ClientSecret: secret, RedirectURL: f.cfg.BaseURL + connection.CallbackPath()}
	now := func() time.Time { return f.db.Now().UTC() }
	return forgeKinds[connection.Kind].signIn(connection.URL, app, now), nil
}

// pendingSignIn is the state in the ticket that a browser holds while it is on the forge's pages.
type pendingSignIn struct {
	Connection      model.ConnectionID
	State, Verifier string
	Next, Zone      string
}

func (pendingSignIn) ticketKind() string { return "departure" }

// BeginForgeSignIn gives the forge's page to send the browser to, and a ticket that it must bring back.
func (f *Forges) BeginForgeSignIn(ctx context.Context, connection model.Connection, next, browserZone string) (url string, ticket Ticket, err error) {
	flow, err := f.forgeSignIn(ctx, connection)
	if err != nil {
		return "", "", err
	}
	pending := pendingSignIn{Connection: connection.ID, State: rand.Text(), Verifier: oauth2.GenerateVerifier(), Next: next, Zone: browserZone}
	ticket, err = issueTicket(f, pending)
	if err != nil {
		return "", "", err
	}
	return flow.URL(pending.State, pending.Verifier), ticket, nil
}

// SignInCallback is what a browser brings back from the forge.
type SignInCallback struct {
	Ticket      Ticket
	State, Code string
	User        model.User // who is signed in already, if anyone
}

// Arrival is how a sign-in through a forge ended: with a session, or with a newcomer's ticket.
type Arrival struct {
	Session access.Session
	Ticket  Ticket
	Next    string
}

// FinishForgeSignIn asks the forge who came back, and lets in the members of the admitted organizations.
func (f *Forges) FinishForgeSignIn(ctx context.Context, connection model.Connection, in SignInCallback) (Arrival, error) {
	pending, err := readTicket[pendingSignIn](f, in.Ticket)
	if err != nil {
		return Arrival{}, err
	}
	if pending.Connection != connection.ID || subtle.ConstantTimeCompare([]byte(pending.State), []byte(in.State)) != 1 {
		return Arrival{}, errStaleSignIn
	}
	label := connection.Kind.Label()
	if in.Code == "" {
		return Arrival{}, model.Refuse(model.KindUnauthorized, "%s did not let the sign-in go on.", label)
	}
	flow, err := f.forgeSignIn(ctx, connection)
	if err != nil {
		return Arrival{}, err
	}
	who, err := flow.Finish(ctx, in.Code, pending.Verifier)
	if err != nil || who.ID <= 0 {
		f.log.Warn("sign-in through a forge failed", "connection", connection.Name, "error", err)
		return Arrival{}, model.Refuse(model.KindUnauthorized, "%s did not confirm who you are. Try again; if it fails again, the server's log tells an administrator why.", label)
	}
	return db.Writing(ctx, f.db, func(tx *db.Tx) (Arrival, error) {
		person, err := f.admit(ctx, tx, connection, who)
		if err != nil {
			return Arrival{}, err
		}
		arrival := Arrival{Next: pending.Next}
		switch {
		case person.UserID == 0:
			arrival.Ticket, err = issueTicket(f, pendingJoin{Person: person.ID, Email: who.Email, Next: pending.Next})
		case in.User.ID != 0 && in.User.ID != person.UserID:
			err = model.Refuse(model.KindInvalid, "%s on %s is linked to another Belfry account. Sign out to use that one.", person.Login, connection.Name)
		default:
			arrival.Session, err = account.StartForgeSession(ctx, tx, person.UserID, pending.Zone)
		}
		return arrival, err
	})
}

// admit records that someone who signed in belongs to an admitted organization, or refuses them.
func (f *Forges) admit(ctx context.Context, tx *db.Tx, connection model.Connection, who forge.Identity) (model.Person, error) {
	admitted, err := tx.AdmittedOrgs(ctx, connection.ID)
	if err != nil {
		return model.Person{}, fmt.Errorf("list the admitted organizations of %s: %w", connection.Name, err)
	}
	if !slices.ContainsFunc(admitted, func(org db.AdmittedOrg) bool {
		return slices.ContainsFunc(who.Orgs, func(name string) bool { return strings.EqualFold(name, org.Name) })
	}) {
		return model.Person{}, model.Refuse(model.KindUnauthorized,
			"%s does not list %s as a member of an organization that this Belfry admits. Ask an administrator.", connection.Kind.Label(), ingest.CleanText(who.Login))
	}
	person, err := ingest.NewResolver(ctx, tx, connection).Person(who.Person)
	if err != nil {
		return person, err
	}
	known, err := tx.Admissions(ctx, connection.ID)
	if err != nil {
		return person, fmt.Errorf("list the admitted people of %s: %w", connection.Name, err)
	}
	// Someone who joined the organization after the last sync is not yet in the stored lists
	// of members and readers.
	if !slices.Contains(known, person.ID) {
		if err := requestFullSync(ctx, tx, connection.ID); err != nil {
			return person, err
		}
	}
	if err := tx.AdmitSignedIn(ctx, person.ID, tx.Now); err != nil {
		return person, fmt.Errorf("admit person %d: %w", person.ID, err)
	}
	return person, liftLeaverSuspension(ctx, tx, person.ID)
}

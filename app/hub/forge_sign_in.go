package hub

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"slices"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"belfry/app/forge"
	"belfry/app/model"
	"belfry/db"
)

// SignInForges lists the connections through which someone can sign in.
func (h *Hub) SignInForges(ctx context.Context) ([]model.Connection, error) {
	rows, err := h.db.SignInConnections(ctx)
	return each(rows, db.Connection.Model), err
}

func (h *Hub) forgeSignIn(ctx context.Context, connection model.Connection) (forge.SignIn, error) {
	row, err := h.db.OAuthApp(ctx, connection.ID)
	if err != nil {
		return forge.SignIn{}, orNotFound(err, "connection "+quote(connection.Name))
	}
	app := forge.OAuthApp{ClientID: row.ClientID, RedirectURL: h.cfg.BaseURL + connection.CallbackPath()}
	app.ClientSecret, err = h.keys.unseal(row.ClientSecret)
	now := func() time.Time { return h.Now().UTC() }
	return forgeKinds[connection.Kind].signIn(connection.URL, app, now), err
}

// departure is what a browser holds while it is away on the forge.
type departure struct {
	Connection      model.ConnectionID
	State, Verifier string
	Next, Zone      string
}

// BeginForgeSignIn gives the forge's page to send the browser to, and a ticket that it must bring back.
func (h *Hub) BeginForgeSignIn(ctx context.Context, connection model.Connection, next, browserZone string) (url string, ticket Ticket, err error) {
	flow, err := h.forgeSignIn(ctx, connection)
	if err != nil {
		return "", "", err
	}
	d := departure{Connection: connection.ID, State: rand.Text(), Verifier: oauth2.GenerateVerifier(), Next: next, Zone: browserZone}
	ticket, err = issueTicket(h, d)
	return flow.URL(d.State, d.Verifier), ticket, err
}

// ForgeReturn is what a browser brings back from the forge.
type ForgeReturn struct {
	Ticket      Ticket
	State, Code string
	User        model.User // who is signed in already, if anyone
}

// Arrival is how a sign-in through a forge ended: with a session, or with a newcomer's ticket.
type Arrival struct {
	Session Session
	Ticket  Ticket
	Next    string
}

// FinishForgeSignIn asks the forge who came back, and lets in the members of the admitted organizations.
func (h *Hub) FinishForgeSignIn(ctx context.Context, connection model.Connection, in ForgeReturn) (Arrival, error) {
	d, err := readTicket[departure](h, in.Ticket)
	if err != nil || d.Connection != connection.ID || subtle.ConstantTimeCompare([]byte(d.State), []byte(in.State)) != 1 {
		return Arrival{}, errStaleSignIn
	}
	label := connection.Kind.Label()
	if in.Code == "" {
		return Arrival{}, model.Refuse(model.KindUnauthorized, "%s did not let the sign-in go on.", label)
	}
	flow, err := h.forgeSignIn(ctx, connection)
	if err != nil {
		return Arrival{}, err
	}
	who, err := flow.Finish(ctx, in.Code, d.Verifier)
	if err != nil || who.ID <= 0 {
		h.log.Warn("sign-in through a forge failed", "connection", connection.Name, "error", err)
		return Arrival{}, model.Refuse(model.KindUnauthorized, "%s did not confirm who you are. Try again; if it fails again, the server's log tells an administrator why.", label)
	}
	return db.Writing(ctx, h.db, func(tx *db.Tx) (Arrival, error) {
		person, err := h.admit(ctx, tx, connection, who)
		if err != nil {
			return Arrival{}, err
		}
		arrival := Arrival{Next: d.Next}
		switch {
		case person.UserID == 0:
			arrival.Ticket, err = issueTicket(h, vouched{Person: person.ID, Email: who.Email, Next: d.Next})
		case in.User.ID != 0 && in.User.ID != person.UserID:
			err = model.Refuse(model.KindInvalid, "%s on %s is tied to another Belfry account. Sign out to use that one.", person.Login, connection.Name)
		default:
			arrival.Session, err = resume(ctx, tx, person.UserID, d.Zone)
		}
		return arrival, err
	})
}

func (h *Hub) admit(ctx context.Context, tx *db.Tx, connection model.Connection, who forge.Identity) (model.Person, error) {
	admitted, err := tx.AdmittedOrgs(ctx, connection.ID)
	if err != nil {
		return model.Person{}, err
	}
	if !slices.ContainsFunc(admitted, func(org db.AdmittedOrg) bool {
		return slices.ContainsFunc(who.Orgs, func(name string) bool { return strings.EqualFold(name, org.Name) })
	}) {
		return model.Person{}, model.Refuse(model.KindUnauthorized,
			"%s does not list %s as a member of an organization that this Belfry admits. Ask an administrator.", connection.Kind.Label(), forgeText(who.Login))
	}
	person, err := meeting{ctx: ctx, tx: tx, connection: connection}.person(who.Person)
	if err != nil {
		return person, err
	}
	// Someone who has only just joined is in no list yet.
	known, err := tx.Admissions(ctx, connection.ID)
	if err == nil && !slices.Contains(known, person.ID) {
		err = wantSync(ctx, tx, connection.ID)
	}
	if err != nil {
		return person, err
	}
	if err := tx.AdmitSignedIn(ctx, person.ID, tx.Now); err != nil {
		return person, err
	}
	return person, h.reviewMembership(ctx, tx, person.ID)
}

func resume(ctx context.Context, tx *db.Tx, id model.UserID, browserZone string) (Session, error) {
	user, err := tx.UserByID(ctx, id)
	if err != nil {
		return Session{}, err
	}
	if user.SuspendedAt != 0 {
		return Session{}, errSuspended
	}
	return startSession(ctx, tx, id, browserZone)
}

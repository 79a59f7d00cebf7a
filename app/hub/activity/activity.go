// Package activity holds the actions on threads that local repositories and connected
// forges share: opening, commenting, asking for a review and so on. An action changes
// state and, unless the same thing has been announced before, emits its event in the same
// transaction. So a caller may repeat an action, and nobody is notified twice.
//
// Begin with Action in action.go, then read a short action such as Assign, and then Emit in
// emit.go, which every event goes through. owner.go and repeat.go are for people's own tokens.
// excerpt.go keeps what was said. ruling.go, rule_again.go, paths.go and the follow files apply people's rules.
//
// Actions check no permission. Their callers, in packages local and ingest, do that.
package activity

import (
	"context"

	"belfry/app/config"
	"belfry/app/hub/live"
	"belfry/app/hub/notify"
	"belfry/app/model"
	"belfry/db"
)

// Activity holds what actions need, and starts them.
type Activity struct {
	cfg      config.Config
	live     *live.Live
	notifier *notify.Notifier
}

// New makes the service.
func New(cfg config.Config, live *live.Live, notifier *notify.Notifier) *Activity {
	return &Activity{cfg: cfg, live: live, notifier: notifier}
}

// Begin starts an action in a transaction. It happens now, unless the caller sets At.
func (a *Activity) Begin(ctx context.Context, tx *db.Tx, actor model.Person) Action {
	return Action{ctx: ctx, tx: tx, activity: a, Actor: actor, At: tx.Now}
}

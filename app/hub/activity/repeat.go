package activity

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"belfry/app/model"
	"belfry/db"
)

// A fact can come from the team's webhook or sync, and from each person's own token. The first
// source to bring it changes the stored state, so to the others it is not news. But it may be
// news to their audience. So an action that finds nothing new calls repeat, which looks
// at the events that are stored for the fact, and tells whoever has not been told.

const (
	// sameFactWithin is how far apart two sources may date a fact that can happen more than once.
	sameFactWithin = 10 * time.Minute
	// undatedOwedFor is how long the team is owed an event that no webhook of its own stands for.
	undatedOwedFor = time.Hour
)

// fact is the stored events that say the same thing, oldest first.
type fact []db.EventsOfKindRow

// repeat is Emit for something that has been announced before.
func (a Action) repeat(event model.Event) error {
	facts, err := a.factsLike(event)
	if err != nil || facts == nil {
		return err
	}
	gap := func(f fact) time.Duration { return f[0].Event.HappenedAt.Sub(a.At).Abs() }
	if len(facts) > 0 {
		nearest := slices.MinFunc(facts, func(f, g fact) int { return cmp.Compare(gap(f), gap(g)) })
		if happensOnce(event) || gap(nearest) <= sameFactWithin {
			return a.retell(event.Thread, nearest)
		}
	}
	if a.Owner == nil {
		return nil
	}
	// It was stored quietly, or its event has been pruned.
	event.Actor, event.HappenedAt = a.Actor, a.At
	return a.emitAgain(event, audience{})
}

// repeatAll is repeat for the events that have no date of their own on the forge, such as the
// echoes of one text's edits. Each is news to an owner if it was stored after their last look, and to the team if it is recent.
func (a Action) repeatAll(event model.Event) error {
	newsAt := a.tx.Now.Add(-undatedOwedFor)
	if a.Owner != nil {
		newsAt = a.Owner.NewsAt
	}
	facts, err := a.factsLike(event)
	for _, f := range facts {
		if f[0].Event.CreatedAt < newsAt {
			continue
		}
		if err := a.retell(event.Thread, f); err != nil {
			return err
		}
	}
	return err
}

// factsLike lists the stored facts that an event may be one of. It gives nil if nobody is left to tell in any case.
func (a Action) factsLike(event model.Event) ([]fact, error) {
	thread, owner := event.Thread, model.UserID(0)
	if a.IsQuiet || thread.Repo.Local() || a.Owner != nil && a.Owner.Telling == NotTold {
		return nil, nil
	}
	if a.Owner != nil {
		owner = a.Owner.UserID
	} else if isOwed, err := a.tx.OwesEvents(a.ctx, thread.ID, event.Kind); err != nil || !isOwed {
		return nil, model.Wrap(err, "look for the events that thread %d owes the team", thread.ID)
	}
	rows, err := a.tx.EventsOfKind(a.ctx, int64(owner), thread.ID, event.Kind, event.Details.NoteID)
	if err != nil {
		return nil, fmt.Errorf("list the %s events of thread %d: %w", event.Kind, thread.ID, err)
	}
	if slices.ContainsFunc(rows, a.isOwnersRequest) {
		return nil, nil
	}
	facts := []fact{}
	for _, row := range rows {
		if !mayBeSame(row.Event, event) {
			continue
		}
		i := slices.IndexFunc(facts, func(f fact) bool {
			return f[0].Event.HappenedAt == row.Event.HappenedAt && slices.Equal(namesIn(f[0].Event.Details), namesIn(row.Event.Details))
		})
		if i < 0 {
			i, facts = len(facts), append(facts, nil)
		}
		facts[i] = append(facts[i], row)
	}
	return facts, nil
}

// isOwnersRequest tells whether a stored event has told the owner of this moment's review request. It need not name the
// same reviewer: Gitea's webhook names each member where its API names their team, and the request shown on linking names nobody.
func (a Action) isOwnersRequest(row db.EventsOfKindRow) bool {
	return row.Event.Kind == model.ReviewRequested && a.hasToldOwner(row) && row.Event.HappenedAt.Sub(a.At).Abs() <= SameEventSlack
}

func (a Action) hasToldOwner(row db.EventsOfKindRow) bool {
	return a.Owner != nil && row.IsTold && cmp.Or(row.Event.OwnerUserID, a.Owner.UserID) == a.Owner.UserID
}

func mayBeSame(stored db.Event, event model.Event) bool {
	if stored.IsEcho != event.IsEcho || stored.IsRetracted || stored.Details.ForgeReview != event.Details.ForgeReview {
		return false
	}
	// An event that is repeated names one person or team at most, and the stored one may name several.
	wanted := event.Details
	wanted.Mentions = nil
	return !slices.ContainsFunc(namesIn(wanted), func(name string) bool { return !slices.Contains(namesIn(stored.Details), name) })
}

func namesIn(details model.Details) []string {
	teams := model.Map(details.Teams, func(name string) string { return "team " + name })
	return model.Map(slices.Concat(details.Reviewers, details.Assignees, teams, details.Mentions), strings.ToLower)
}

// happensOnce tells whether an event is identified without its date.
func happensOnce(event model.Event) bool {
	return event.Kind == openings[event.Thread.Kind] || event.Kind == model.PullMerged || event.Details.NoteID != 0 || event.Details.ForgeReview != 0
}

// retell tells a stored fact to the action's owner or, if it has none, to the team.
func (a Action) retell(thread model.Thread, f fact) error {
	var to audience
	var err error
	if a.Owner != nil {
		to = a.ownerAudience(f)
	} else if to, err = a.teamAudience(f); err != nil {
		return err
	}
	if to.knows {
		return nil
	}
	actor, err := a.tx.Person(a.ctx, f[0].Event.ActorID)
	if err != nil {
		return fmt.Errorf("read the actor of event %d: %w", f[0].Event.ID, err)
	}
	event := f[0].Event.Model(thread, actor)
	event.OwnerID = 0
	return a.emitAgain(event, to)
}

// audience is how far the owner, or the team, has been told of a fact.
type audience struct {
	knows bool
	// isOnTimeline is set if the owner can see the fact on the thread's page.
	isOnTimeline bool
	// told is those of the team whose own tokens have told them.
	told []model.UserID
}

func (a Action) ownerAudience(f fact) (to audience) {
	for _, row := range f {
		omission, _ := row.Event.Omissions.Of([]model.PersonID{model.PersonID(a.Owner.UserID)})
		to.knows = to.knows || a.hasToldOwner(row) || omission.Obstacle == model.ObstacleAskedAsTeam
		to.isOnTimeline = to.isOnTimeline || !row.Event.IsOffTimeline && cmp.Or(row.Event.OwnerUserID, a.Owner.UserID) == a.Owner.UserID
	}
	return to
}

// teamAudience also records that the team is no longer owed the fact.
func (a Action) teamAudience(f fact) (to audience, err error) {
	to.knows = !slices.ContainsFunc(f, func(row db.EventsOfKindRow) bool { return row.Event.IsOwed })
	for _, row := range f {
		if to.knows || row.Event.OwnerUserID == 0 {
			continue
		}
		if row.IsTold {
			to.told = append(to.told, row.Event.OwnerUserID)
		}
		if err := a.tx.ShareEvent(a.ctx, row.Event.ID); err != nil {
			return to, fmt.Errorf("record that the team has event %d: %w", row.Event.ID, err)
		}
	}
	return to, nil
}

func (a Action) emitAgain(event model.Event, to audience) error {
	a.Actor, a.At = event.Actor, event.HappenedAt
	if !event.IsEcho && (event.Kind == model.CommentCreated || event.Kind == model.ReviewSubmitted) {
		if err := a.MarkEarlierRead(event.Thread); err != nil {
			return err
		}
	}
	addressed, err := a.addresseesOf(event)
	if err != nil {
		return err
	}
	return a.emit(event, addressed, to.told, standing{isOffTimeline: to.isOnTimeline})
}

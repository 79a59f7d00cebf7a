package personal

import (
	"slices"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/db"
)

// catchUpExplorations is enough to go round all of GitLab's lists of followed threads.
const catchUpExplorations = 9

// doUpkeep spends a poll's second request, by turns, on something that the forge's inbox does not say.
func (p *poll) doUpkeep() error {
	turns := []func() error{p.listRequests, p.explore, p.checkNext, p.listOwnPulls, p.explore}
	err := p.write(func(_ *db.Tx, token *db.ForgeToken) error {
		token.Turn = (token.Turn + 1) % int64(len(turns))
		return nil
	})
	if err != nil {
		return err
	}
	return p.unlessMinor(turns[p.token.Turn]())
}

func (p *poll) doAllUpkeep() error {
	steps := []func() error{
		func() error { return p.readWholeRound(forge.AsReviewer) },
		func() error { return p.readWholeRound(forge.AsAuthor) },
	}
	if p.token.IsCatchingUp {
		steps = append(steps, slices.Repeat([]func() error{p.explore}, catchUpExplorations)...)
	}
	for _, step := range steps {
		if err := p.unlessMinor(step()); err != nil {
			return err
		}
	}
	return nil
}

// unlessMinor logs and drops the failure of a call that the poll can do without.
func (p *poll) unlessMinor(err error) error {
	if err == nil || rest.Halts(err) {
		return err
	}
	p.log.Info("a request of a poll failed", "token", p.token.ID, "connection", p.connection.Name, "error", rest.WithoutNames(err))
	return nil
}

func (p *poll) explore() error {
	listing, err := p.inbox.Explore(p.ctx, forge.Cursor(p.token.Cursor))
	if err != nil || listing.Cursor == "" {
		return err
	}
	return p.storeListing(listing, func(*db.ForgeToken) {})
}

package connection

import (
	"context"

	"belfry/app/model"
)

// ConnectionHealths tells of each connection whether its sync and its webhooks work.
func (f *Forges) ConnectionHealths(ctx context.Context) ([]model.ConnectionHealth, error) {
	summaries, err := f.Connections(ctx)
	if err != nil {
		return nil, err
	}
	healths := make([]model.ConnectionHealth, len(summaries))
	for i, summary := range summaries {
		healths[i] = model.ConnectionHealth{ConnectionSummary: summary, Refusal: f.InboundRefusal(summary.ID)}
		if healths[i].ForgeSetup, err = f.ForgeSetup(ctx, summary.ID); err != nil {
			return nil, err
		}
	}
	return healths, nil
}

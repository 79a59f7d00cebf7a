package jobs_test

import (
	"testing"

	"belfry/app/model"
	"belfry/jobs"
)

func TestAChannelWithoutASenderStopsTheStart(t *testing.T) {
	t.Parallel()
	_, err := jobs.Deliveries(nil, map[model.Channel]jobs.Outlet{model.Email: {}})
	if err == nil || err.Error() != "the channel push has no sender" {
		t.Errorf("got %v", err)
	}
}

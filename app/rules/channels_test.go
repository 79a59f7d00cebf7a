package rules_test

import (
	"slices"
	"testing"

	"belfry/app/model"
	"belfry/app/rules"
)

// This test changes the table, so it does not run in parallel with the others.
func TestAThirdChannelIsTreatedAsItsRowSays(t *testing.T) {
	pager := &rules.Channel{
		Name: "sample", Word: "pager", Label: "Pager", Queue: "sample", Unaddressed: rules.Digest, HasDailyDigest: true,
		HasAddress:     func(rules.Addresses) bool { return true },
		NoAddressCause: "no_number", NoAddressReason: "you have no pager",
	}
	table := rules.Channels
	rules.Channels = append(slices.Clip(table), pager)
	t.Cleanup(func() { rules.Channels = table })

	to, request := aRequest(t)
	to.Channel = pager
	want := func(status model.DeliveryStatus, sentence string) {
		t.Helper()
		if got := rules.Decide(*to, *request); got.Status != status || got.Sentence != sentence {
			t.Errorf("want %s, %q; got %+v", status, sentence, got)
		}
	}
	want(model.Sent, "Sent at once")
	request.IsAddressed, to.HasDailyDigest, to.DigestAt = false, true, rules.Morning
	want(model.Pending, "Waits for your daily digest, Wed 08:00")
	to.Preferences[rules.Cell{Topic: requestsByMail.Topic, Channel: pager.Name}] = rules.Off
	want(model.Skipped, "You turned pager off for review requests")
	to.IsConfigured = false
	want(model.Skipped, "Pager is not configured on this Belfry")
	to.HasAddress = false
	want(model.Skipped, "You have no pager")
}

func TestNoTwoChannelsShareANameOrAQueue(t *testing.T) {
	t.Parallel()
	for i, channel := range rules.Channels {
		for _, other := range rules.Channels[:i] {
			if channel.Name == other.Name || channel.Word == other.Word || channel.Queue == other.Queue {
				t.Errorf("%s and %s cannot be told apart", other.Name, channel.Name)
			}
		}
	}
}

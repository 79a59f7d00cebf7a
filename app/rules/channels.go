package rules

import (
	"slices"

	"belfry/app/model"
)

// Channel is all that differs between one channel and another, apart from its sender.
// No other code asks which channel it has.
type Channel struct {
	Name  model.Channel // as it is stored, and as the API writes it
	Word  string        // in a sentence
	Label string        // as a heading
	Queue string        // its own queue, so that it never waits for another channel

	// Unaddressed is the default for a notification that is not addressed to the
	// person. What is addressed to them is immediate by default on every channel.
	Unaddressed Mode
	// IsOptIn leaves the channel out of someone's log and forecast until they have an address on it.
	IsOptIn bool
	// HasDailyDigest is set if the daily digest gathers this channel's digests.
	HasDailyDigest bool
	// AlwaysReminds sends reminders even to someone who turned review requests off on this channel.
	AlwaysReminds bool
	// HasDestinations is set if each of a person's destinations is a lane, with a breaker of its own.
	// Otherwise the person is the lane, and the channel has one server for everyone, or none.
	HasDestinations bool

	IsConfigured func(Services) bool
	HasAddress   func(Addresses) bool
	// NoAddressCause and NoAddressReason go in the log of someone who has no address.
	NoAddressCause  model.Cause
	NoAddressReason string
	// LoggedAddress, if set, gives the address that the log keeps even after the account is deleted.
	LoggedAddress func(model.User) string
}

// Services is what the operator has configured.
type Services struct{ HasMailServer, HasPushKeys bool }

// Addresses is where a person can be reached.
type Addresses struct {
	HasEmail, HasBrowser bool
	Destinations         []model.DestinationID // those that are switched on
}

// Channels is the table of channels, in the order of the settings grid.
var Channels = []*Channel{
	{
		Name: model.Email, Word: "mail", Label: "Mail", Queue: "mail",
		Unaddressed: Digest, HasDailyDigest: true, AlwaysReminds: true,
		IsConfigured:   func(s Services) bool { return s.HasMailServer },
		HasAddress:     func(a Addresses) bool { return a.HasEmail },
		NoAddressCause: model.CauseNoAddress, NoAddressReason: "your account has no mail address",
		LoggedAddress: func(u model.User) string { return u.Email },
	},
	{
		Name: model.Push, Word: "push", Label: "Push", Queue: "push",
		Unaddressed: Off, IsOptIn: true,
		IsConfigured:   func(s Services) bool { return s.HasPushKeys },
		HasAddress:     func(a Addresses) bool { return a.HasBrowser },
		NoAddressCause: model.CauseNoBrowser, NoAddressReason: "you have no browser turned on for push",
	},
	{
		Name: model.Chat, Word: "chat", Label: "Chat", Queue: "chat",
		Unaddressed: Off, IsOptIn: true, HasDestinations: true,
		IsConfigured:   func(Services) bool { return true },
		HasAddress:     func(a Addresses) bool { return len(a.Destinations) > 0 },
		NoAddressCause: model.CauseNoDestination, NoAddressReason: "this destination was switched off or removed",
	},
}

// ChannelIndex is a channel's place in the table.
func ChannelIndex(name model.Channel) int {
	return slices.IndexFunc(Channels, func(c *Channel) bool { return c.Name == name })
}

// ChannelOf is a channel's row. It panics for a channel that has none, which is a fault in the code.
func ChannelOf(name model.Channel) *Channel {
	i := ChannelIndex(name)
	if i < 0 {
		panic("the channel " + name + " has no row in rules.Channels")
	}
	return Channels[i]
}

// IsUsedBy tells whether notifications are planned on the channel for someone with these addresses.
func (c *Channel) IsUsedBy(addresses Addresses) bool { return !c.IsOptIn || c.HasAddress(addresses) }

package model

// Status is how the whole installation is doing, for its operator.
type Status struct {
	Traffic []Traffic
	// Webhooks are the first of those that are failing, or that Belfry switched off.
	Webhooks         []Webhook
	ProbedWebhooks   int64
	DisabledWebhooks int64
	Storage          Storage
	HasReplica       bool
}

// Traffic is what waits on one channel, and what became of the last 24 hours' deliveries.
type Traffic struct {
	Name        string // a channel's name, or webhook
	Label       string
	Health      TrafficHealth
	Queued      int64 // due, or being retried
	QueuedSince Time  // of the oldest of those
	Planned     int64 // held for someone's hours, a batch or a digest
	Sent        int64
	Failed      int64
	Fault       ChannelFault // none for chat and webhooks, which fail one by one
}

// ChannelFault is the run of failed attempts on a channel that no success has yet ended.
type ChannelFault struct {
	Failures  int64
	Problem   string // of the latest
	DownSince Time   // set while the fault is its server's
	// LimitedUntil is set while a chat service's rate limit lets nothing through.
	LimitedUntil Time
}

// IsDown tells whether the channel's server failed when it was last tried.
func (f ChannelFault) IsDown() bool { return f.DownSince != 0 }

// Fewer failures in a row may be one person's wrong address.
const failingAfter = 3

// Health is that of a channel that is set up.
func (f ChannelFault) Health() TrafficHealth {
	switch {
	case f.IsDown():
		return TrafficDown
	case f.Failures >= failingAfter:
		return TrafficFailing
	case f.Failures > 0:
		return TrafficSomeFail
	default:
		return TrafficWorking
	}
}

// TrafficHealth is how the latest attempts went.
type TrafficHealth int

// The states of a channel, or of all webhooks together.
const (
	TrafficNotSetUp TrafficHealth = iota
	TrafficWorking
	TrafficSomeFail
	TrafficFailing
	TrafficDown
)

// Storage is in bytes.
type Storage struct {
	Size     int64
	Reusable int64 // the part of Size that pruning has freed
	WAL      int64
	DiskFree int64
}

const minDiskFree = 256 << 20

// IsTight tells whether the disk lacks the room for a snapshot or a backup, or is about to fill.
func (s Storage) IsTight() bool { return s.DiskFree < max(s.Size, minDiskFree) }

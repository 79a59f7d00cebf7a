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
	Name          string // a channel's name, or webhook
	Label         string
	Health        TrafficHealth
	Queued        int64 // due, or being retried
	QueuedSince   Time  // of the oldest of those
	Planned       int64 // held for someone's hours, a batch or a digest
	Sent          int64
	Failed        int64
	Failures      int64  // the attempts in a row that have failed, on a channel
	FailedBecause string // of the latest of those
	DownSince     Time   // set while the channel's server is only probed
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

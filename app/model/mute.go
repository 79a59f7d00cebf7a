package model

// MuteSubject is the kind of thing that a mute silences.
type MuteSubject string

// The subjects. The first three go by where an event happened, the last two by who caused it.
const (
	MuteOrg    MuteSubject = "organization"
	MuteRepo   MuteSubject = "repository"
	MuteThread MuteSubject = "thread"
	MuteBots   MuteSubject = "bots"
	MuteActor  MuteSubject = "actor"
)

// MuteSubjects lists the subjects, widest first.
var MuteSubjects = []MuteSubject{MuteOrg, MuteRepo, MuteThread, MuteBots, MuteActor}

// MuteID identifies a mute.
type MuteID = ID[Mute]

// Mute stops mail, push and chat about its subject, and leaves subscriptions alone.
type Mute struct {
	ID        MuteID
	Subject   MuteSubject
	SubjectID int64  // none for all bots
	Name      string // the subject as people know it: acme, acme/api, acme/api#12, dependabot[bot]
	Forge     string // the name of the subject's connection; empty for what is in Belfry itself, and for all bots
	Title     string // a thread's title
	Path      string // the subject's page, if it has one
	ExpiresAt Time   // none: it never ends
}

// InForce tells whether the mute still applies at now.
func (m Mute) InForce(now Time) bool { return m.ExpiresAt == 0 || now < m.ExpiresAt }

// Covers tells whether event falls under the mute's subject.
func (m Mute) Covers(event Event) bool {
	switch m.Subject {
	case MuteOrg:
		return m.SubjectID == int64(event.Thread.Repo.OrgID)
	case MuteRepo:
		return m.SubjectID == int64(event.Thread.Repo.ID)
	case MuteThread:
		return m.SubjectID == int64(event.Thread.ID)
	case MuteActor:
		return m.SubjectID == int64(event.Actor.ID)
	default:
		return event.Actor.IsBot
	}
}

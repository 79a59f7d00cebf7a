package model

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"slices"
)

// Obstacle is what kept an event from someone whom it concerned. The values are stored.
type Obstacle string

// The obstacles.
const (
	ObstacleNotLinked       Obstacle = "not_linked"
	ObstacleNoAccess        Obstacle = "no_access"
	ObstacleUnsubscribed    Obstacle = "unsubscribed"
	ObstacleMentionedBefore Obstacle = "mentioned_before" // by an earlier version of the same text
	ObstacleAskedAsTeam     Obstacle = "asked_as_team"    // a moment before they were asked by name
	ObstacleAskedByName     Obstacle = "asked_by_name"    // before their team was asked
	ObstacleIsAuthor        Obstacle = "is_author"        // of the pull request that their team is asked to review
	ObstacleToldByToken     Obstacle = "told_by_token"    // their own token had brought the same already
)

// Omission is the people who were not notified of an event for the same reason. A person
// who has an account is listed by the id of its local person.
type Omission struct {
	Obstacle  Obstacle   `json:"obstacle"`
	Addressed Reason     `json:"addressed,omitempty"` // how the event named them; none if they only followed the thread
	People    []PersonID `json:"people"`
}

// Omissions is stored with an event, because links, access, teams and subscriptions
// change, and their state today says nothing of why someone was not notified then.
type Omissions struct {
	IsRecorded bool
	Groups     []Omission
}

// Add records that a person was not notified.
func (o *Omissions) Add(person PersonID, addressed Reason, obstacle Obstacle) {
	i := slices.IndexFunc(o.Groups, func(g Omission) bool { return g.Obstacle == obstacle && g.Addressed == addressed })
	if i < 0 {
		i, o.Groups = len(o.Groups), append(o.Groups, Omission{Obstacle: obstacle, Addressed: addressed})
	}
	o.Groups[i].People = append(o.Groups[i].People, person)
}

// Of is the first omission that lists any of the people.
func (o Omissions) Of(people []PersonID) (Omission, bool) {
	for _, group := range o.Groups {
		if slices.ContainsFunc(people, func(p PersonID) bool { return slices.Contains(group.People, p) }) {
			return group, true
		}
	}
	return Omission{}, false
}

// Value implements driver.Valuer.
func (o Omissions) Value() (driver.Value, error) {
	if !o.IsRecorded {
		return "", nil
	}
	text, err := json.Marshal(append([]Omission{}, o.Groups...))
	return string(text), err
}

// Scan implements sql.Scanner.
func (o *Omissions) Scan(src any) error {
	var text sql.Null[[]byte]
	if err := text.Scan(src); err != nil {
		return err
	}
	if *o = (Omissions{IsRecorded: len(text.V) > 0}); !o.IsRecorded {
		return nil
	}
	return json.Unmarshal(text.V, &o.Groups)
}

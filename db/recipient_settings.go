package db

import (
	"context"
	"database/sql"
	"strings"
	"time"

	"belfry/app/model"
	"belfry/app/rules"
)

// RecipientSettings is what the decision needs to know of one person, except their mutes.
type RecipientSettings struct {
	rules.Settings
	rules.Addresses
	IsActive bool // the account exists and is not suspended
}

const (
	// Someone with several browsers has a row for each.
	selectReach = `
SELECT u.id, u.timezone, (u.suspended_at IS NULL) + 2 * (u.email <> '') + 4 * (ps.user_id IS NOT NULL)
FROM json_each(?) j CROSS JOIN users u ON u.id = j.value LEFT JOIN push_subscriptions ps ON ps.user_id = u.id`

	selectDestinations = `
SELECT t.user_id, t.id FROM json_each(?) j CROSS JOIN destinations t ON t.user_id = j.value AND t.is_active`

	selectSettings = `
SELECT s.user_id, s.days, s.start_minute, s.end_minute, s.break_through, s.dnd_ends_at, s.away_ends_at, s.has_digest, s.digest_minute, s.remind_after_ms
FROM json_each(?) j CROSS JOIN notification_settings s ON s.user_id = j.value`

	selectPreferences = `
SELECT p.user_id, p.topic, p.channel, p.mode FROM json_each(?) j CROSS JOIN preferences p ON p.user_id = j.value`
)

// SettingsOfRecipients reads the settings of any number of people in four statements.
// It has an entry for each, even for one who has no account.
func (q *Queries) SettingsOfRecipients(ctx context.Context, users ...model.UserID) (map[model.UserID]*RecipientSettings, error) {
	all, entries := make(map[model.UserID]*RecipientSettings, len(users)), make([]RecipientSettings, len(users))
	for i, user := range users {
		entries[i].Zone, all[user] = time.UTC, &entries[i]
	}
	ids := []any{jsonArray(users)}
	var user model.UserID

	err := q.eachRow(ctx, selectReach, ids, func(rows *sql.Rows) error {
		var zone string
		var flags int64
		if err := rows.Scan(&user, &zone, &flags); err != nil {
			return err
		}
		l := all[user]
		l.Zone, l.IsActive, l.HasEmail, l.HasBrowser = model.Zone(zone), flags&1 != 0, flags&2 != 0, flags&4 != 0
		return nil
	})
	if err != nil {
		return nil, err
	}
	err = q.eachRow(ctx, selectDestinations, ids, func(rows *sql.Rows) error {
		var destination model.DestinationID
		if err := rows.Scan(&user, &destination); err != nil {
			return err
		}
		all[user].Destinations = append(all[user].Destinations, destination)
		return nil
	})
	if err != nil {
		return nil, err
	}
	err = q.eachRow(ctx, selectSettings, ids, func(rows *sql.Rows) error {
		var s rules.Settings
		var topics string
		var remindAfter int64
		err := rows.Scan(&user, &s.Schedule.Days, &s.Schedule.Start, &s.Schedule.End, &topics,
			&s.DNDUntil, &s.AwayUntil, &s.HasDailyDigest, &s.DigestAt, &remindAfter)
		if err != nil {
			return err
		}
		for topic := range strings.FieldsSeq(topics) {
			s.Schedule.BreakThrough = append(s.Schedule.BreakThrough, rules.Topic(topic))
		}
		s.Zone, s.RemindAfter = all[user].Zone, time.Duration(remindAfter)*time.Millisecond
		all[user].Settings = s
		return nil
	})
	if err != nil {
		return nil, err
	}
	return all, q.eachRow(ctx, selectPreferences, ids, func(rows *sql.Rows) error {
		var cell rules.Cell
		var mode rules.Mode
		if err := rows.Scan(&user, &cell.Topic, &cell.Channel, &mode); err != nil {
			return err
		}
		if all[user].Preferences == nil {
			all[user].Preferences = rules.Preferences{}
		}
		all[user].Preferences[cell] = mode
		return nil
	})
}

// SaveSettings stores a person's settings, apart from their zone, preferences and mutes.
func (tx *Tx) SaveSettings(ctx context.Context, user model.UserID, s rules.Settings, remindAt model.Time) error {
	var topics []string
	for _, topic := range s.Schedule.BreakThrough {
		topics = append(topics, string(topic))
	}
	return tx.ReplaceNotificationSettings(ctx, ReplaceNotificationSettingsParams{
		UserID: user, Days: int64(s.Schedule.Days), StartMinute: int64(s.Schedule.Start), EndMinute: int64(s.Schedule.End),
		BreakThrough: strings.Join(topics, " "), DndEndsAt: s.DNDUntil, AwayEndsAt: s.AwayUntil,
		HasDigest: s.HasDailyDigest, DigestMinute: int64(s.DigestAt), RemindAfterMs: s.RemindAfter.Milliseconds(), RemindAt: remindAt,
	})
}

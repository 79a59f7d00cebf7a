package connection

import (
	"fmt"
	"hash/crc32"
	"strings"
	"time"

	"belfry/app/forge/rest"
	"belfry/app/model"
	"belfry/db"
)

// failureNoticeDelay is how long a sync must fail before the administrators get a notice. A
// shorter failure is likely to be a restart of the forge.
const failureNoticeDelay = 30 * time.Minute

func syncTopic(connection model.Connection, subject string) string {
	return fmt.Sprintf("sync %d %s", connection.ID, subject)
}

// setNotice raises the connection's notice about a subject, or clears it if message is empty.
func (s *syncRun) setNotice(tx *db.Tx, subject, message string) error {
	topic := syncTopic(s.connection, subject)
	if message == "" {
		return model.Wrap(tx.DeleteNotices(s.ctx, topic), "clear the notice %q", topic)
	}
	return s.forges.notifier.RaiseNotice(s.ctx, tx, model.Notice{
		Topic: topic, About: model.NoticeSubject{Connection: s.connection.ID}, Message: message, Path: s.connection.Path(),
	})
}

func (s *syncRun) noticeFailure(tx *db.Tx, row db.Sync, failure error) error {
	switch {
	case row.Error == "":
		return s.setNotice(tx, "failing", "")
	case rest.Is(failure, rest.BadToken) || tx.Now.Sub(row.FailingAt) >= failureNoticeDelay:
		return s.setNotice(tx, "failing", fmt.Sprintf("The sync with %s is failing: %s. What Belfry cannot read stays as it was.", s.connection.Name, row.Error))
	default:
		return nil
	}
}

func (s *syncRun) noticeExpiry(tx *db.Tx, row db.Sync) error {
	var message string
	if row.TokenExpiresAt != 0 && row.TokenExpiresAt.Sub(tx.Now) <= model.TokenWarning {
		message = fmt.Sprintf("The API token of %s expires on %s. Give Belfry a new one.", s.connection.Name, row.TokenExpiresAt.UTC().Format("2 January 2006"))
	}
	return s.setNotice(tx, "expiry", message)
}

// noticeGaps gives each distinct set of gaps its own topic, so that dismissing the notice about
// one set does not hide the notice about the next.
func (s *syncRun) noticeGaps(tx *db.Tx, before, after string) error {
	if before == after {
		return nil
	}
	subject := func(gaps string) string { return fmt.Sprint("gaps ", crc32.ChecksumIEEE([]byte(gaps))) }
	if err := s.setNotice(tx, subject(before), ""); err != nil {
		return err
	}
	if after == "" {
		return nil
	}
	first, _, _ := strings.Cut(after, "\n")
	return s.setNotice(tx, subject(after), fmt.Sprintf("The token of %s cannot read everything. %s.", s.connection.Name, first))
}

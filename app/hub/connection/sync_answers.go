package connection

import (
	"context"
	"fmt"
	"slices"
	"time"

	"belfry/app/model"
	"belfry/db"
)

const (
	// An answer is deleted when it has not been used for answerRetention. Its use is recorded once in answerUseStep.
	answerRetention = 14 * 24 * time.Hour
	answerUseStep   = 24 * time.Hour
	answersPerWrite = 25
)

// answerStore implements rest.Answers for one run. It saves several answers in one transaction.
type answerStore struct {
	db         *db.DB
	connection model.ConnectionID
	unsaved    []unsavedAnswer
}

type unsavedAnswer struct {
	request string
	answer  []byte
}

func (a *answerStore) Load(ctx context.Context, request string) ([]byte, error) {
	for _, unsaved := range slices.Backward(a.unsaved) {
		if unsaved.request == request {
			return unsaved.answer, nil
		}
	}
	row, err := db.OrZero(a.db.ForgeAnswer(context.WithoutCancel(ctx), a.connection, request))
	if err != nil || row.ID == 0 || a.db.Now().Sub(row.UsedAt) < answerUseStep {
		return row.Answer, model.Wrap(err, "read a kept answer")
	}
	return row.Answer, a.Save(ctx, request, row.Answer)
}

func (a *answerStore) Save(ctx context.Context, request string, answer []byte) error {
	if a.unsaved = append(a.unsaved, unsavedAnswer{request, answer}); len(a.unsaved) < answersPerWrite {
		return nil
	}
	return a.db.Write(ctx, func(tx *db.Tx) error { return a.flush(ctx, tx) })
}

func (a *answerStore) flush(ctx context.Context, tx *db.Tx) error {
	for _, unsaved := range a.unsaved {
		if err := tx.SaveForgeAnswer(ctx, a.connection, unsaved.request, tx.Now, unsaved.answer); err != nil {
			return fmt.Errorf("keep a forge's answer: %w", err)
		}
	}
	a.unsaved = nil
	return nil
}

// PruneForgeAnswers deletes one slice of the kept answers that are no longer used. It reports whether more may be left.
func (f *Forges) PruneForgeAnswers(ctx context.Context) (more bool, err error) {
	return db.Writing(ctx, f.db, func(tx *db.Tx) (bool, error) {
		deleted, err := tx.PruneForgeAnswers(ctx, tx.Now.Add(-answerRetention), pruneSlice)
		return deleted == pruneSlice, model.Wrap(err, "delete unused answers of forges")
	})
}

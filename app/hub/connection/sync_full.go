package connection

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"belfry/app/forge/rest"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/db"
)

// The shares of a forge's rate limit that a full sync leaves unused. Events that wait may use all of it.
// What changes access goes on for longer than the repositories' turns do.
const (
	reserveOfAccess = 0.1
	reserveOfTurns  = 0.2
)

// A turn that has made this many requests when a rate limit stops it goes on after the others.
const longTurn = 50

// errLater has a step done again after the others of its kind.
var errLater = errors.New("the step is not finished")

// fullSync works through the stored steps of a sync, so that after a rate limit, a failure or a restart it goes on where it was.
type fullSync struct {
	*syncRun
	// hasBegun is set if this run began the sync, and isComplete once no step is left.
	hasBegun, isComplete bool
	stepsTaken           int
	step                 db.SyncStep
	// foundOrg is the id of the organization that the current step has found.
	foundOrg int64
	// postponed holds the repositories that were not found while the token was unproven.
	postponed map[int64]bool
}

// RunFullSync goes on with a connection's full sync, or begins one, if that is due.
func (f *Forges) RunFullSync(ctx context.Context, connection model.ConnectionID) error {
	return f.locksOf(connection).fullSync.hold(ctx, func() error {
		for hasBegun := false; ; {
			s, err := db.Writing(ctx, f.db, func(tx *db.Tx) (*fullSync, error) { return f.claimFullSync(ctx, tx, connection) })
			if err != nil {
				return err
			}
			if s == nil {
				return f.forgetIfTokenless(ctx, connection)
			}
			hasBegun = hasBegun || s.hasBegun
			if err := s.finish(s.run()); err != nil || hasBegun && s.isComplete {
				return err
			}
		}
	})
}

// claimFullSync gives nil if nothing is due. It advances the due times before
// the sync and not after it, so that a request made during the sync is not lost.
func (f *Forges) claimFullSync(ctx context.Context, tx *db.Tx, connection model.ConnectionID) (*fullSync, error) {
	state, err := db.OrZero(tx.SyncOf(ctx, connection))
	if err != nil || state.ConnectionID == 0 || FullSyncs(state) > tx.Now {
		return nil, model.Wrap(err, "read the sync state of connection %d", connection)
	}
	run, err := f.newRun(ctx, tx, state)
	if err != nil || run == nil {
		return nil, err
	}
	s := &fullSync{syncRun: run, hasBegun: state.ResumesAt == 0, postponed: map[int64]bool{}}
	next, err := db.OrZero(tx.NextStep(ctx, connection))
	if err != nil {
		return nil, fmt.Errorf("read the next step of connection %d: %w", connection, err)
	}
	isSurveying := next.ID != 0 && next.Kind <= model.EndSurvey
	mustSurvey := s.hasBegun || state.SurveyAt <= tx.Now && !isSurveying
	if mustSurvey {
		if err := s.beginSurvey(tx); err != nil {
			return nil, err
		}
	} else {
		s.listsAt = state.SurveyForgeAt
	}
	// However long the last steps of a sync take, the other repositories go on having turns.
	if s.hasBegun || mustSurvey && next.Kind > model.TakeTurn {
		if _, err := s.addStep(tx, db.AddStepParams{Kind: model.PlanTurns}); err != nil {
			return nil, err
		}
	}
	return s, s.changeState(tx, func(row *db.Sync) {
		row.ResumesAt = tx.Now
		if mustSurvey {
			row.SurveyAt, row.SurveyBeganAt, row.StepError = tx.Now.Add(syncEvery), tx.Now, ""
		}
		if s.hasBegun {
			row.FullSyncAt = tx.Now.Add(syncEvery)
		}
	})
}

func (s *fullSync) run() error {
	if err := s.checkToken(); err != nil {
		return err
	}
	for {
		if mayGoOn, err := s.readNextStep(); err != nil || !mayGoOn {
			return err
		}
		s.gaps, s.foundOrg, s.budget.Answered, s.budget.Reserve = nil, 0, 0, reserveOfTurns
		if s.step.Kind <= model.RereadAccess {
			s.budget.Reserve = reserveOfAccess
		}
		failure := s.takeStep()
		if errors.Is(failure, errLater) {
			s.stepsTaken++
			if err := s.write(s.postponeStep); err != nil {
				return err
			}
			continue
		}
		if halt := s.haltFor(failure); halt != nil {
			// A repository that needs more than the rate limit allows must not keep the others waiting.
			if s.step.Kind >= model.TakeTurn && rest.Wait(halt) > 0 && s.budget.Answered >= longTurn {
				return errors.Join(halt, s.write(s.postponeStep))
			}
			return halt
		}
		s.stepsTaken++
		if err := s.write(func(tx *db.Tx) error { return s.endStep(tx, failure) }); err != nil {
			return err
		}
	}
}

// readNextStep tells whether this run is to take another step. If a survey is due, a new run begins with that.
func (s *fullSync) readNextStep() (mayGoOn bool, err error) {
	database := s.forges.db
	if isObsolete, err := s.isObsolete(database.Queries); err != nil || isObsolete {
		return false, err
	}
	state, err := database.SyncOf(s.ctx, s.connection.ID)
	if err != nil {
		return false, fmt.Errorf("read the sync state of %s: %w", s.connection.Name, err)
	}
	if s.step, err = db.OrZero(database.NextStep(s.ctx, s.connection.ID)); err != nil {
		return false, fmt.Errorf("read the next step of %s: %w", s.connection.Name, err)
	}
	s.isComplete = s.step.ID == 0
	isSurveyDue := s.step.Kind > model.PlanTurns && state.SurveyAt <= database.Now()
	return !s.isComplete && !isSurveyDue && state.UnlimitedAt <= database.Now(), nil
}

func (s *fullSync) takeStep() error {
	switch s.step.Kind {
	case model.FindOrgs:
		return s.findOrgs()
	case model.ReadOrg:
		return s.surveyOrg()
	case model.ListRepos:
		return s.listRepos(s.step.Org)
	case model.ReadTeam:
		return s.surveyTeam()
	case model.EndSurvey:
		return s.write(s.endSurvey)
	case model.PlanTurns:
		return s.planTurns()
	case model.RereadAccess, model.TakeTurn, model.ContinueTurn, model.ReadIdle:
		return s.takeRepoStep()
	case model.CheckHook:
		return s.checkHook()
	default:
		return fmt.Errorf("there is no step of kind %d", s.step.Kind)
	}
}

// haltFor gives the error that stops the run, or nil if a failure is that of one step, and the others may work.
func (s *syncRun) haltFor(failure error) error {
	if failure == nil || !isForgesFault(failure) || s.ctx.Err() != nil || rest.Is(failure, rest.RateLimited, rest.Reserved, rest.BadToken) {
		return failure
	}
	if _, err := s.api.Token(s.ctx); err != nil && !rest.Is(err, rest.Forbidden, rest.Missing) {
		return err
	}
	return nil
}

func (s *fullSync) addStep(tx *db.Tx, step db.AddStepParams) (isNew bool, err error) {
	step.ConnectionID = s.connection.ID
	added, err := tx.AddStep(s.ctx, step)
	return added > 0, model.Wrap(err, "add a step to the sync of %s", s.connection.Name)
}

func (s *fullSync) postponeStep(tx *db.Tx) error {
	if err := tx.DeleteStep(s.ctx, s.step.ID); err != nil {
		return fmt.Errorf("postpone a step of %s: %w", s.connection.Name, err)
	}
	if s.step.Kind == model.TakeTurn {
		s.step.Kind = model.ContinueTurn
	}
	_, err := s.addStep(tx, db.AddStepParams{Kind: s.step.Kind, Org: s.step.Org, ForgeID: s.step.ForgeID, IsDeep: s.step.IsDeep})
	return err
}

// endStep records that a step has been taken. One that failed is taken again by the next sync.
func (s *fullSync) endStep(tx *db.Tx, failure error) error {
	var repo int64
	var err error
	switch s.step.Kind {
	case model.ReadOrg:
		err = tx.KeepStepAsDone(s.ctx, s.foundOrg, s.step.ID)
	case model.RereadAccess:
		err = tx.DeleteStep(s.ctx, s.step.ID)
		s.gaps = nil // Its turn will meet them too.
	case model.TakeTurn, model.ContinueTurn, model.ReadIdle:
		repo = s.step.ForgeID
		err = errors.Join(
			tx.DeleteStep(s.ctx, s.step.ID), tx.DeleteGaps(s.ctx, s.connection.ID, repo), tx.EndTurn(s.ctx, tx.Now, failure != nil, s.connection.ID, repo),
		)
	default:
		err = tx.DeleteStep(s.ctx, s.step.ID)
	}
	if err != nil {
		return fmt.Errorf("end a step of %s: %w", s.connection.Name, err)
	}
	if err := errors.Join(s.storeGaps(tx, repo), s.answers.flush(s.ctx, tx)); err != nil || failure == nil {
		return err
	}
	s.logFailure(failure)
	return s.changeState(tx, func(row *db.Sync) { row.StepError = cmp.Or(row.StepError, input.OneLine(failure.Error())) })
}

func (s *fullSync) storeGaps(tx *db.Tx, repo int64) error {
	for _, gap := range s.gaps {
		if err := tx.AddGap(s.ctx, s.connection.ID, repo, input.OneLine(gap)); err != nil {
			return fmt.Errorf("record what the token of %s cannot read: %w", s.connection.Name, err)
		}
	}
	s.gaps = nil
	return nil
}

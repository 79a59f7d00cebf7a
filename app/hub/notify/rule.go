package notify

import (
	"context"
	"fmt"
	"slices"

	"belfry/app/model"
	"belfry/db"
)

// Rules lists someone's rules in order.
func (s *Notifier) Rules(ctx context.Context, user model.User) ([]model.Rule, error) {
	return storedRules(ctx, s.db.Queries, user.ID)
}

func storedRules(ctx context.Context, q *db.Queries, user model.UserID) ([]model.Rule, error) {
	rows, err := q.RulesOfUser(ctx, user)
	return model.Map(rows, func(row db.Rule) model.Rule { return model.Rule(row) }), model.Wrap(err, "list the rules of user %d", user)
}

// CreateRule adds a rule. It acts on what happens from now on, and on mail, push and chat that still wait.
func (s *Notifier) CreateRule(ctx context.Context, user model.User, in RuleInput) (rule model.Rule, err error) {
	err = s.changeRules(ctx, user.ID, func(tx *db.Tx, list []model.Rule) ([]model.Rule, error) {
		if rule, list, err = in.Place(list, 0); err != nil {
			return nil, err
		}
		if len(list) >= model.MaxRules {
			return nil, model.Refuse(model.KindInvalid, "you have %d rules, which is the limit; delete one, or join two with a comma", model.MaxRules)
		}
		id, err := tx.InsertRule(ctx, db.InsertRuleParams{
			UserID: user.ID, Position: rule.Position, Filter: rule.Filter, Action: rule.Action, IsEvenAddressed: rule.IsEvenAddressed,
		})
		rule.ID, rule.UserID = id, user.ID
		return slices.Insert(list, int(rule.Position-1), rule), model.Wrap(err, "store a rule of user %d", user.ID)
	})
	return rule, err
}

// EditRule changes or moves a rule.
func (s *Notifier) EditRule(ctx context.Context, user model.User, id model.RuleID, in RuleInput) (rule model.Rule, err error) {
	if id == 0 {
		return rule, model.NotFound("rule")
	}
	err = s.changeRules(ctx, user.ID, func(tx *db.Tx, list []model.Rule) ([]model.Rule, error) {
		if rule, list, err = in.Place(list, id); err != nil {
			return nil, err
		}
		err := tx.UpdateRule(ctx, rule.Filter, rule.Action, rule.IsEvenAddressed, id)
		return slices.Insert(list, int(rule.Position-1), rule), model.Wrap(err, "change rule %d", id)
	})
	return rule, err
}

// DeleteRule deletes a rule. What it kept from being sent is not sent afterwards.
func (s *Notifier) DeleteRule(ctx context.Context, user model.User, id model.RuleID) error {
	return s.changeRules(ctx, user.ID, func(tx *db.Tx, list []model.Rule) ([]model.Rule, error) {
		_, others, err := takeRule(list, id)
		if err != nil {
			return nil, err
		}
		return others, model.Wrap(tx.DeleteRuleRow(ctx, id), "delete rule %d", id)
	})
}

// changeRules numbers the rules in the order in which change returns them, and has what waits decided again.
func (s *Notifier) changeRules(ctx context.Context, user model.UserID, change func(*db.Tx, []model.Rule) ([]model.Rule, error)) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		list, err := storedRules(ctx, tx.Queries, user)
		if err != nil {
			return err
		}
		if list, err = change(tx, list); err != nil {
			return err
		}
		for i, rule := range list {
			if err := tx.SetRulePosition(ctx, int64(i+1), rule.ID); err != nil {
				return fmt.Errorf("move rule %d: %w", rule.ID, err)
			}
		}
		return wantRetime(ctx, tx, user)
	})
}

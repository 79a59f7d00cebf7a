package ingest

import (
	"fmt"

	"belfry/app/model"
	"belfry/db"
)

// firstMadeUpID begins the ids of people whom a forge has named only by login: a negative range that no forge uses.
const firstMadeUpID = -1 << 33

func hasMadeUpID(person db.Person) bool { return person.ForgeID < firstMadeUpID+1<<32 }

// recordForgeBot records that the forge calls a person a bot, which outlasts any mark.
func (r Resolver) recordForgeBot(person model.Person) (model.Person, error) {
	if err := r.tx.NoteForgeBot(r.ctx, person.ID); err != nil {
		return person, fmt.Errorf("record that the forge calls person %d a bot: %w", person.ID, err)
	}
	return r.makeBot(person)
}

// takeBotMark gives a person the mark that has waited for their new login, if one has.
func (r Resolver) takeBotMark(person model.Person) (model.Person, error) {
	mark, err := db.OrZero(r.tx.WaitingBotMark(r.ctx, r.connection.ID, person.Login))
	if mark == 0 {
		return person, model.Wrap(err, "look for a bot mark for %q", person.Login)
	}
	if err := r.tx.GiveBotMark(r.ctx, person.ID, person.IsBot, mark); err != nil {
		return person, fmt.Errorf("give person %d bot mark %d: %w", person.ID, mark, err)
	}
	return r.makeBot(person)
}

// passOnBotMark is for a login that an account is about to take. If the login's holder is marked
// and has a made-up id, they are the same account, so the mark must wait for it too.
func (r Resolver) passOnBotMark(login string) error {
	holder, err := db.OrZero(r.tx.PersonByLogin(r.ctx, login, r.connection.ID))
	if !holder.IsBot || !hasMadeUpID(holder) {
		return model.Wrap(err, "read the person with the login %q", login)
	}
	if mark, err := db.OrZero(r.tx.BotMarkOfPerson(r.ctx, holder.ID)); mark == 0 {
		return model.Wrap(err, "look for the bot mark of person %d", holder.ID)
	}
	_, err = r.tx.InsertBotMark(r.ctx, r.connection.ID, 0, login, false)
	return model.Wrap(err, "pass on the bot mark of person %d", holder.ID)
}

func (r Resolver) makeBot(person model.Person) (model.Person, error) {
	if person.IsBot {
		return person, nil
	}
	if err := r.tx.SetIsBot(r.ctx, person, true); err != nil {
		return person, fmt.Errorf("make person %d a bot: %w", person.ID, err)
	}
	person.IsBot = true
	return person, model.Wrap(r.tx.Schedule(db.BotQueue, 0, r.tx.Now), "schedule the lines of person %d", person.ID)
}

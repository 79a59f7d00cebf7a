package rules

import (
	"math/rand/v2"
	"slices"
	"testing"

	"belfry/app/model"
)

func TestEachSubscriberHearsAtMostOnceAndNeverOfTheirOwnAction(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	someone := func() model.UserID { return model.UserID(1 + random.IntN(6)) }
	reason := func() model.Reason { return model.AllReasons[random.IntN(len(model.AllReasons))] }

	for range 2000 {
		rule := Events[random.IntN(len(Events))]
		event := model.Event{Kind: rule.Kind, Actor: model.Person{UserID: someone()}, IsEcho: random.IntN(8) == 0}
		unsubscribed := someone()
		var subscribers []Subscriber
		held := map[model.UserID]model.Reasons{}
		for range random.IntN(10) {
			s := Subscriber{UserID: someone(), Reasons: model.Reasons(reason())}
			s.IsUnsubscribed = s.UserID == unsubscribed
			subscribers, held[s.UserID] = append(subscribers, s), held[s.UserID]|s.Reasons
		}
		var addressed []model.Recipient
		given := map[model.UserID]model.Reasons{}
		for range random.IntN(4) {
			r := model.Recipient{UserID: someone(), Reason: reason()}
			addressed, given[r.UserID] = append(addressed, r), given[r.UserID]|model.Reasons(r.Reason)
		}

		var want []model.Recipient
		for user := model.UserID(1); user <= 6; user++ {
			reached := rule.Reach == AllSubscribers || rule.Reach == AlreadyTold || rule.Reach == Watchers && held[user].Has(model.ReasonWatching)
			switch {
			case user == event.Actor.UserID || held[user] == 0:
			case given[user] != 0:
				want = append(want, model.Recipient{UserID: user, Reason: given[user].Strongest(), IsAddressed: true})
			case reached && user != unsubscribed && !event.IsEcho:
				wasAddressed := rule.Kind == model.BranchFixed && held[user]&model.Reasons(model.ReasonAuthor|model.ReasonAssigned) != 0
				want = append(want, model.Recipient{UserID: user, Reason: held[user].Strongest(), IsAddressed: wasAddressed})
			}
		}
		if got := Recipients(event, addressed, subscribers); !slices.Equal(got, want) {
			t.Fatalf("%+v\naddressed %+v\nsubscribers %+v\ngot  %+v\nwant %+v", event, addressed, subscribers, got, want)
		}
	}
}

func TestBracesInANameAreNotBlanks(t *testing.T) {
	t.Parallel()
	event := model.Event{Kind: model.CheckFailed, Thread: model.Thread{Ref: "#1", Title: "{actor}"}, Details: model.Details{Check: "{ref}"}}
	if got := Message(event); got != "{ref} failed on #1: {actor}" {
		t.Error(got)
	}
}

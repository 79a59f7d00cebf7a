package server_test

import "belfry/app/model"

// addDestination leaves a chat message that is held for its owner's hours.
func (m maker) addDestination() {
	kim := m.AddCollaborator("kim")
	kim.SetSchedule("mon-fri 09:00-18:00 Europe/Berlin")
	kim.AddDestination(model.Ntfy, m.chat, nil)
	m.As("alice").OpenPull("Held for chat").RequestReview("kim")
	m.WantDelivery("kim", "chat", "held", "")
}

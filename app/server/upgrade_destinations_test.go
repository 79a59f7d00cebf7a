package server_test

import "belfry/app/model"

// addDestination leaves a chat message that is held for its owner's hours.
func (m maker) addDestination() {
	judy := m.AddCollaborator("judy")
	judy.SetSchedule("mon-fri 09:00-18:00 Europe/Berlin")
	judy.AddDestination(model.Ntfy, m.chat, nil)
	m.As("alice").OpenPull("Held for chat").RequestReview("judy")
	m.WantDelivery("judy", "chat", "held", "")
}

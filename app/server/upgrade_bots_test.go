package server_test

// addBotMark leaves heidi's lines to be redrawn, as a crash just after the mark would. No request can stop there.
func (m maker) addBotMark() {
	m.Admin().Post("/api/admin/bots", JSON{"login": "heidi"})
	conn := m.SQL()
	_, err := conn.Exec("INSERT INTO bot_changes (person_id) SELECT person_id FROM bot_marks")
	m.Must(err)
	m.Must(conn.Close())
}

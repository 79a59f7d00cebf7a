package forgetest

// DeleteLines deletes every comment on a line, without a word.
func (t *Thread) DeleteLines() {
	f := t.repo.org.f
	defer f.lock()()
	for i := range t.events {
		t.events[i].line = ""
	}
	t.editedAt = f.second()
}

package conversation_test

import (
	"testing"
	"time"
)

func TestReadingCorrectsTheReadersExcerptsAndStoresNoOthers(t *testing.T) {
	onEachForge(t, func(s scene) {
		s.pull.Comment("carol", "@bob the password is aardvark").Comment("alice", "@bob a badger")
		s.bob.Poll()
		s.Advance(time.Minute)
		s.Forge.BeforeEach = nil // No poll comes between.
		read := func() {
			_, err := s.read()
			s.Must(err)
		}

		s.pull.DeleteComment("carol")
		s.WantExcerpt("bob", "carol: @bob the password is aardvark")
		read()
		s.wantNoTrace("aardvark")
		s.WantExcerpt("bob", "alice: @bob a badger")

		s.Advance(time.Minute)
		s.pull.Reword("@bob a civet")
		s.pull.Comment("carol", "A dingo")
		read()
		s.wantNoTrace("badger")
		s.wantNoTrace("dingo")
		s.WantExcerpt("bob", "alice: @bob a civet")
	})
}

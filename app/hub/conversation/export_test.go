package conversation

import "time"

// SetPatience shortens the wait for a forge, which the test's clock cannot do.
func (s *Conversations) SetPatience(d time.Duration) { s.forgeTimeout = d }

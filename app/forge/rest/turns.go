package rest

import "io"

// Hundreds of polls may run at once, and an answer is in memory whole while it is decoded.
// So an answer that grows past one of these sizes waits until it is among the few that may.
var answerTurns = []struct {
	size  int
	turns chan struct{}
}{
	{512 << 10, make(chan struct{}, 16)},
	{4 << 20, make(chan struct{}, 1)},
}

// turnReader takes the turns that an answer needs as it is read. Nobody holds one for longer than a request's timeout.
type turnReader struct {
	body       io.Reader
	read, held int
}

func (r *turnReader) Read(into []byte) (int, error) {
	for ; r.held < len(answerTurns) && r.read > answerTurns[r.held].size; r.held++ {
		answerTurns[r.held].turns <- struct{}{}
	}
	n, err := r.body.Read(into)
	r.read += n
	return n, err
}

func (r *turnReader) endTurns() {
	for _, tier := range answerTurns[:r.held] {
		<-tier.turns
	}
}

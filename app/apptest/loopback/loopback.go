// Package loopback gives tests ports that stay theirs while they are closed, as in a restart.
package loopback

import (
	"fmt"
	"math/rand/v2"
	"net"
	"sync/atomic"
	"testing"
)

// These lie below the ports that the system hands to any connection, and above those that browsers refuse.
const first, count = 11000, 21000

var (
	start = rand.Int64N(count)
	taken atomic.Int64
)

// Listen listens on a port that this process has not had before.
func Listen(t testing.TB) (listener net.Listener) {
	t.Helper()
	var err error
	for range 100 {
		if listener, err = net.Listen("tcp", fmt.Sprint("127.0.0.1:", first+(start+taken.Add(1))%count)); err == nil {
			return listener
		}
	}
	t.Fatal(err)
	return nil
}

// FreeAddr is a host:port on which nothing listens.
func FreeAddr(t testing.TB) string {
	t.Helper()
	listener := Listen(t)
	defer listener.Close()
	return listener.Addr().String()
}

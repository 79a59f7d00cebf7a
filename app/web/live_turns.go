package web

import (
	"net/http"
	"strings"
	"sync"

	"github.com/labstack/echo/v4"
	"golang.org/x/sync/semaphore"
)

// pollsAtOnce is half of the database's readers, which leaves the others to pages and webhooks.
const pollsAtOnce = 4

// pollsTakeTurns bounds how many open tabs are answered at once. When thousands ask together, as
// after a restart, those that wait hold little memory, and nothing else waits behind them.
func pollsTakeTurns() echo.MiddlewareFunc {
	turns := semaphore.NewWeighted(pollsAtOnce)
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			// Other routes than GET could read a body, and so hold a turn for as long as their sender likes.
			if c.Request().Method != http.MethodGet || !strings.HasSuffix(strings.TrimSuffix(c.Path(), "/socket"), "/live") {
				return next(c)
			}
			if turns.Acquire(c.Request().Context(), 1) != nil {
				return nil // the tab has gone
			}
			// The turn ends before the answer is written, which a browser can draw out by not reading it.
			endTurn := sync.OnceFunc(func() { turns.Release(1) })
			c.Response().Before(endTurn)
			defer endTurn()
			return next(c)
		}
	}
}

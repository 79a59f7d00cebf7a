package chattest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"time"

	"belfry/app/model"
)

// MatrixAlias is the other name of the Matrix stand-in's room.
const MatrixAlias = "#alerts:example.org"

var matrix = service{
	address: model.ChatAddress{Token: "syt_YmVsZnJ5_s3cretAccessToken_0a1b2c", Room: "!aBcDeF:example.org"},
	routes: map[string]func(*Server, request) reply{
		"PUT /_matrix/client/v3/rooms/{room}/send/m.room.message/{transaction}": (*Server).sendToMatrix,
		"GET /_matrix/client/v3/directory/room/{alias}":                         (*Server).resolveMatrixAlias,
	},
	limited: func(wait time.Duration) reply {
		return reply{status: http.StatusTooManyRequests, body: fmt.Sprintf(`{"errcode":"M_LIMIT_EXCEEDED","error":"Too Many Requests","retry_after_ms":%d}`, wait.Milliseconds())}
	},
}

// The rules from before m.mentions, in a room whose members are alice and bob.
var (
	matrixRoomPing = regexp.MustCompile(`(?i)(@room)\b`)
	matrixNamePing = regexp.MustCompile(`(?i)\b(alice|bob)\b`)
)

func matrixError(status int, code, text string) reply {
	return reply{status: status, body: fmt.Sprintf(`{"errcode":%q,"error":%q}`, code, text)}
}

func (s *Server) resolveMatrixAlias(r request) reply {
	if r.PathValue("alias") != MatrixAlias {
		return matrixError(http.StatusNotFound, "M_NOT_FOUND", "Room alias not found")
	}
	return reply{status: http.StatusOK, body: fmt.Sprintf(`{"room_id":%q,"servers":["example.org"]}`, s.Address.Room)}
}

func (s *Server) sendToMatrix(r request) reply {
	var body struct {
		Msgtype, Body, Format string
		FormattedBody         string `json:"formatted_body"`
		Mentions              *struct {
			UserIDs []string `json:"user_ids"`
			Room    bool
		} `json:"m.mentions"`
	}
	m, transaction := Message{Room: r.PathValue("room")}, r.PathValue("transaction")
	sent := reply{status: http.StatusOK, body: fmt.Sprintf(`{"event_id":%q}`, "$"+transaction)}
	switch {
	case !s.hasToken(r):
		return matrixError(http.StatusUnauthorized, "M_UNKNOWN_TOKEN", "Invalid access token passed.")
	case s.isRemoved, m.Room != s.Address.Room:
		return matrixError(http.StatusForbidden, "M_FORBIDDEN", "User @belfry:example.org not in room")
	case json.Unmarshal(r.body, &body) != nil, body.Msgtype == "", body.Body == "":
		return matrixError(http.StatusBadRequest, "M_BAD_JSON", "'body' or 'msgtype' not in content")
	case len(r.body) > 65536-1024: // the rest of the event takes room too
		return matrixError(http.StatusRequestEntityTooLarge, "M_TOO_LARGE", "event too large")
	case slices.Contains(s.transactions, transaction):
		return sent
	}
	if body.Format == "org.matrix.custom.html" {
		m.readHTML(body.FormattedBody, anyLink)
	} else {
		m.show(body.Body)
	}
	if body.Mentions == nil {
		m.ping(matrixNamePing, body.Body)
	} else if m.Pings = body.Mentions.UserIDs; body.Mentions.Room {
		m.Pings = append(m.Pings, "@room")
	}
	m.ping(matrixRoomPing, body.Body) // as an older server would
	s.transactions = append(s.transactions, transaction)
	s.keep(r, m)
	return sent
}

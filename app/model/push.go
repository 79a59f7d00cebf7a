package model

import (
	"crypto/sha256"
	"encoding/hex"
)

// MaxBrowsers is the number of browsers in which one person may turn push on.
const MaxBrowsers = 20

// Browser is one browser's subscription to push.
type Browser struct {
	ID        int64
	UserID    UserID
	Endpoint  string // a secret: it is shown nowhere
	P256dh    string
	Auth      string
	Label     string // such as "Firefox on Linux"
	CreatedAt Time
}

// Fingerprint lets a browser find itself in a list that holds no endpoints.
func (b Browser) Fingerprint() string {
	sum := sha256.Sum256([]byte(b.Endpoint))
	return hex.EncodeToString(sum[:])
}

// PushPayload is all that a push holds. It shows on locked screens.
type PushPayload struct {
	Title string `json:"title"`
	Body  string `json:"body"`
	URL   string `json:"url"` // a path in Belfry
	Tag   string `json:"tag"` // pushes with the same tag replace each other
}

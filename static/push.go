package static

import _ "embed"

// PushWorker is the service worker. It is served from the root, which its scope must be.
//
//go:embed push-worker.js
var PushWorker []byte

// Manifest lets Belfry be installed as an app, which iOS requires for push.
//
//go:embed manifest.webmanifest
var Manifest []byte

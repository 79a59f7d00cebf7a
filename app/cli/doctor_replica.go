package cli

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"time"

	"belfry/db"
)

// checkReplica changes the database and waits for the replica to grow. That
// it can be listed does not show that Litestream is running, or may write.
func (d *doctor) checkReplica(ctx context.Context) {
	const subject = "replica"
	if d.cfg.ReplicaURL == "" {
		d.warn(subject, "Set LITESTREAM_REPLICA_URL and run Belfry with start.sh, or run belfry backup regularly.", "There is none, so a lost disk loses everything since your last backup.")
		return
	}
	before, err := d.replicaPosition(ctx)
	switch {
	case errors.Is(err, exec.ErrNotFound):
		d.fail(subject, "Put litestream on PATH, or beside start.sh and run start.sh doctor.", "The litestream program is missing.")
	case err != nil:
		d.fail(subject, "Check LITESTREAM_REPLICA_URL and its credentials.", "The replica cannot be read: %v", err)
	case d.belfry == nil || !d.isServing(ctx):
		d.warn(subject, "Run Belfry with start.sh, and this again, to see changes arrive there.", "The replica can be read.")
	default:
		if err := d.followChange(ctx, before); err != nil {
			d.fail(subject, "Run Belfry with start.sh. If you do, its log has Litestream's reason.", "A change made just now did not arrive: %v", err)
		} else {
			d.pass(subject, "A change made just now reached the replica.")
		}
	}
}

func (d *doctor) followChange(ctx context.Context, before string) error {
	err := d.belfry.DB.Write(ctx, func(tx *db.Tx) error { return tx.SetSetting(ctx, "doctor", []byte(rand.Text())) })
	for end := time.Now().Add(doctorPatience); err == nil && time.Now().Before(end); {
		time.Sleep(time.Second)
		var now string
		if now, err = d.replicaPosition(ctx); err == nil && now > before {
			return nil
		}
	}
	return cmp.Or(err, fmt.Errorf("the replica is unchanged after %s", doctorPatience))
}

// replicaPosition is the number of the replica's last transaction, in hex digits of a fixed width.
func (d *doctor) replicaPosition(ctx context.Context) (position string, err error) {
	ctx, cancel := context.WithTimeout(ctx, doctorPatience)
	defer cancel()
	list := exec.CommandContext(ctx, "litestream", "ltx", "-level", "all", "-json", d.cfg.ReplicaURL)
	var stderr bytes.Buffer
	list.Env, list.Stderr = d.environ, &stderr
	out, err := list.Output()
	if err != nil {
		return "", fmt.Errorf("%w: %s", err, bytes.TrimSpace(append(out, stderr.Bytes()...)))
	}
	var files []struct {
		Last string `json:"max_txid"`
	}
	err = json.Unmarshal(out, &files)
	for _, file := range files {
		position = max(position, file.Last)
	}
	return position, err
}

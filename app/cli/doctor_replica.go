package cli

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"time"

	"belfry/db"
)

// checkReplica writes to the database and waits for the change to reach the replica. Listing
// the replica is not enough: it shows neither that Litestream is running nor that it may write.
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
		if err := d.awaitReplication(ctx, before); err != nil {
			d.fail(subject, "Run Belfry with start.sh. If you do, its log has Litestream's reason.", "A change made just now did not arrive: %v", err)
		} else {
			d.pass(subject, "A change made just now reached the replica.")
		}
	}
}

func (d *doctor) awaitReplication(ctx context.Context, before string) error {
	if err := d.belfry.DB.Write(ctx, func(tx *db.Tx) error { return tx.SetSetting(ctx, "doctor", []byte(rand.Text())) }); err != nil {
		return err
	}
	for end := time.Now().Add(doctorTimeout); time.Now().Before(end); {
		time.Sleep(time.Second)
		position, err := d.replicaPosition(ctx)
		if err != nil {
			return err
		}
		if position > before {
			return nil
		}
	}
	return fmt.Errorf("the replica is unchanged after %s", doctorTimeout)
}

// replicaPosition is the number of the replica's last transaction, in hex digits of a fixed width.
func (d *doctor) replicaPosition(ctx context.Context) (position string, err error) {
	ctx, cancel := context.WithTimeout(ctx, doctorTimeout)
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
	if err := json.Unmarshal(out, &files); err != nil {
		return "", err
	}
	for _, file := range files {
		position = max(position, file.Last)
	}
	return position, nil
}

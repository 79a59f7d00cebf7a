package cli

import (
	"context"
	"fmt"

	"belfry/app/config"
	"belfry/db"
)

type backupCommand struct {
	File string `arg:"" help:"Where the copy goes. It must not exist yet."`
}

func (c backupCommand) Run(ctx context.Context, p Process) error {
	cfg, err := config.Load(p.Environ)
	if err != nil {
		return err
	}
	file, err := db.OpenFile(cfg.DB)
	if err != nil {
		return fmt.Errorf("BELFRY_DB: %w", err)
	}
	defer file.Close()
	if err := file.CopyTo(ctx, c.File); err != nil {
		return fmt.Errorf("no backup was made: %w", err)
	}
	key := "BELFRY_SECRET_KEY"
	if cfg.SecretKey == "" {
		key = cfg.KeyFile()
	}
	_, err = fmt.Fprintf(p.Stdout, "Wrote %s. It is of no use without the secret key, so keep %s safe too.\n", c.File, key)
	return err
}

package config

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
)

const minKeyLength = 32

// KeyFile is where the secret key is kept when the environment has none.
func (c Config) KeyFile() string { return c.DB + ".key" }

// Key is the secret key: BELFRY_SECRET_KEY if it is set, and otherwise the content of the key file.
// A missing file is created, unless the database is in use and so already depends on a key.
func (c Config) Key(isInUse bool) (string, error) {
	if c.SecretKey != "" {
		return c.SecretKey, nil
	}
	if !isInUse {
		if err := createKeyFile(c.KeyFile()); err != nil && !errors.Is(err, fs.ErrExist) {
			return "", fmt.Errorf("BELFRY_DB: cannot keep the secret key beside the database: %w", err)
		}
	}
	text, err := os.ReadFile(c.KeyFile())
	if err != nil {
		return "", fmt.Errorf("BELFRY_SECRET_KEY is not set, and the key file cannot be read: %w", err)
	}
	key := strings.TrimSpace(string(text))
	if len(key) < minKeyLength {
		return "", fmt.Errorf("BELFRY_SECRET_KEY is not set, and %s does not hold a key of at least %d characters", c.KeyFile(), minKeyLength)
	}
	return key, nil
}

// createKeyFile writes a new key and syncs it to disk, because the database is about to depend on it.
func createKeyFile(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(rand.Text() + rand.Text() + "\n")
	return errors.Join(err, file.Sync(), file.Close())
}

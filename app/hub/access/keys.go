package access

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"

	"belfry/app/config"
	"belfry/app/model"
	"belfry/db"
)

// Keys signs and seals with the secret key. Links that have been sent and secrets that
// are stored depend on the exact algorithms and purpose strings, so none of them may change.
type Keys struct {
	secret []byte
	sealer cipher.AEAD
}

// OpenKeys reads or creates the secret key, and checks that it is the one that the database was made with.
func OpenKeys(ctx context.Context, database *db.DB, cfg config.Config) (Keys, error) {
	isInUse, err := database.HasUsers(ctx)
	if err != nil {
		return Keys{}, fmt.Errorf("check whether the database has users: %w", err)
	}
	secret, err := cfg.Key(isInUse)
	if err != nil {
		return Keys{}, err
	}
	k := Keys{secret: []byte(secret)}
	check := k.Sign("key check", nil)
	stored, err := db.Writing(ctx, database, func(tx *db.Tx) ([]byte, error) { return tx.InitSetting(ctx, "key_check", check) })
	if err != nil {
		return k, fmt.Errorf("check the secret key against the database: %w", err)
	}
	if !hmac.Equal(stored, check) {
		return k, fmt.Errorf("BELFRY_SECRET_KEY: this is not the key that %s was made with; set the variable to that key, or unset it and put the original %s back", cfg.DB, cfg.KeyFile())
	}
	block, err := aes.NewCipher(k.Sign("sealing key", nil))
	if err != nil {
		return k, fmt.Errorf("derive the key for stored secrets: %w", err)
	}
	if k.sealer, err = cipher.NewGCMWithRandomNonce(block); err != nil {
		return k, fmt.Errorf("set up the cipher for stored secrets: %w", err)
	}
	return k, nil
}

// Sign signs data for a purpose. A signature made for one purpose is not valid for another.
func (k Keys) Sign(purpose string, data []byte) []byte {
	mac := hmac.New(sha256.New, k.secret)
	mac.Write([]byte(purpose + "\x00"))
	mac.Write(data)
	return mac.Sum(nil)
}

// Seal encrypts a secret for storing. An empty one becomes NULL.
func (k Keys) Seal(secret string) []byte {
	if secret == "" {
		return nil
	}
	return k.SealBytes([]byte(secret))
}

// SealBytes is Seal for bytes.
func (k Keys) SealBytes(plain []byte) []byte { return k.sealer.Seal(nil, nil, plain, nil) }

// Unseal decrypts what Seal made.
func (k Keys) Unseal(sealed []byte) (string, error) {
	if len(sealed) == 0 {
		return "", nil
	}
	secret, err := k.AppendUnsealed(nil, sealed)
	return string(secret), err
}

// AppendUnsealed is Unseal for bytes, which it appends to plain.
func (k Keys) AppendUnsealed(plain, sealed []byte) ([]byte, error) {
	plain, err := k.sealer.Open(plain, nil, sealed, nil)
	return plain, model.Wrap(err, "unseal a stored secret")
}

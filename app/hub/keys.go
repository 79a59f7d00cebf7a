package hub

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"fmt"

	"belfry/app/config"
	"belfry/db"
)

// keys signs and seals with the secret key. Links and databases depend on how
// it does so: none of this may change.
type keys struct {
	secret []byte
	sealer cipher.AEAD
}

func openKeys(ctx context.Context, database *db.DB, cfg config.Config) (keys, error) {
	isInUse, err := database.HasUsers(ctx)
	if err != nil {
		return keys{}, err
	}
	secret, err := cfg.Key(isInUse)
	if err != nil {
		return keys{}, err
	}
	k := keys{secret: []byte(secret)}
	check := k.sign("key check", nil)
	stored, err := db.Writing(ctx, database, func(tx *db.Tx) ([]byte, error) { return tx.InitSetting(ctx, "key_check", check) })
	if err != nil {
		return k, err
	}
	if !hmac.Equal(stored, check) {
		return k, fmt.Errorf("BELFRY_SECRET_KEY: this is not the key that %s was made with; set the variable to that key, or unset it and put the original %s back", cfg.DB, cfg.KeyFile())
	}
	block, err := aes.NewCipher(k.sign("sealing key", nil))
	if err != nil {
		return k, err
	}
	k.sealer, err = cipher.NewGCMWithRandomNonce(block)
	return k, err
}

// sign is a signature that is good for one purpose only.
func (k keys) sign(purpose string, data []byte) []byte {
	mac := hmac.New(sha256.New, k.secret)
	mac.Write([]byte(purpose + "\x00"))
	mac.Write(data)
	return mac.Sum(nil)
}

// seal encrypts a secret for storing. An empty one becomes NULL.
func (k keys) seal(secret string) []byte {
	if secret == "" {
		return nil
	}
	return k.sealer.Seal(nil, nil, []byte(secret), nil)
}

func (k keys) unseal(sealed []byte) (string, error) {
	if len(sealed) == 0 {
		return "", nil
	}
	secret, err := k.sealer.Open(nil, nil, sealed, nil)
	if err != nil {
		return "", fmt.Errorf("unsealing a stored secret: %w", err)
	}
	return string(secret), nil
}

// newToken makes a bearer token, and the hash that is stored in its place.
func newToken(prefix string) (token string, hash []byte) {
	token = prefix + rand.Text()
	return token, hashToken(token)
}

func hashToken(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}

package notify

import (
	"encoding/json"

	"belfry/app/hub/access"
	"belfry/app/model"
)

// sealJSON is for types with only plain fields, which always encode.
func sealJSON[T any](keys access.Keys, value T) []byte {
	plain, _ := json.Marshal(value)
	return keys.Seal(string(plain))
}

// unsealJSON gives the zero value if nothing is stored.
func unsealJSON[T any](keys access.Keys, sealed []byte) (value T, err error) {
	plain, err := keys.Unseal(sealed)
	if err != nil || plain == "" {
		return value, err
	}
	err = json.Unmarshal([]byte(plain), &value)
	return value, model.Wrap(err, "decode a stored secret")
}

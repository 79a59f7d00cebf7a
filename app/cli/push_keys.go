package cli

import (
	"fmt"

	"belfry/app/send"
)

type pushKeysCommand struct{}

func (pushKeysCommand) Run(p Process) error {
	keys, err := send.NewVAPID()
	if err != nil {
		return err
	}
	fmt.Fprintln(p.Stderr, "Keep these keys. New keys cut off every browser: each person must turn push on again.")
	_, err = fmt.Fprintf(p.Stdout, "VAPID_PUBLIC_KEY=%s\nVAPID_PRIVATE_KEY=%s\n", keys.PublicKey, keys.PrivateKey)
	return err
}

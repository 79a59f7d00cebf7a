package cli

import (
	"context"
	"fmt"
	"os"

	"belfry/app/config"
	"belfry/app/hub/account"
	"belfry/app/model"
	"belfry/app/server"
)

type adminCommands struct {
	CreateUser   createUserCommand   `cmd:"" help:"Create an account and print the link that sets its password."`
	PasswordLink passwordLinkCommand `cmd:"" help:"Print a new link that sets an account's password."`
	Token        tokenCommand        `cmd:"" help:"Print a new API token for an account."`
}

type createUserCommand struct {
	Login string `arg:"" help:"The account's login."`
	Email string `required:"" placeholder:"ADDRESS" help:"Where its mail goes."`
	Admin bool   `help:"Make it an administrator."`
}

func (c createUserCommand) Run(ctx context.Context, p Process) error {
	return p.withBelfry(ctx, func(b *server.Belfry) error {
		user, err := b.Hub.CreateUser(ctx, account.NewUser{Login: c.Login, Email: c.Email, IsAdmin: c.Admin})
		if err != nil {
			return err
		}
		return printPasswordLink(ctx, p, b, user)
	})
}

type passwordLinkCommand struct {
	Login string `arg:"" help:"The account's login."`
}

func (c passwordLinkCommand) Run(ctx context.Context, p Process) error {
	return p.withAccount(ctx, c.Login, func(b *server.Belfry, user model.User) error { return printPasswordLink(ctx, p, b, user) })
}

// withAccount opens Belfry and finds an account. It refuses to create the database: an empty one in
// the wrong folder would hide the mistake, and one in the right folder would prevent a restore.
func (p Process) withAccount(ctx context.Context, login string, use func(*server.Belfry, model.User) error) error {
	cfg, err := config.Load(p.Environ)
	if err != nil {
		return err
	}
	if _, err := os.Stat(cfg.DB); err != nil {
		return fmt.Errorf("BELFRY_DB: %w", err)
	}
	return p.withBelfry(ctx, func(b *server.Belfry) error {
		user, err := b.Hub.User(ctx, login)
		if err != nil {
			return err
		}
		return use(b, user)
	})
}

func printPasswordLink(ctx context.Context, p Process, b *server.Belfry, user model.User) error {
	link, err := b.Hub.PasswordLink(ctx, user)
	if err != nil {
		return err
	}
	fmt.Fprintf(p.Stderr, "This link sets %s's password. It works once, within seven days.\n", user.Login)
	_, err = fmt.Fprintln(p.Stdout, link)
	return err
}

type tokenCommand struct {
	Login string `arg:"" help:"The account's login."`
	Name  string `default:"command line" help:"What the token is called in the account's settings."`
}

func (c tokenCommand) Run(ctx context.Context, p Process) error {
	return p.withAccount(ctx, c.Login, func(b *server.Belfry, user model.User) error {
		token, err := b.Hub.CreateToken(ctx, user, c.Name)
		if err != nil {
			return err
		}
		_, err = fmt.Fprintln(p.Stdout, token.Secret)
		return err
	})
}

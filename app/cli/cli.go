// Package cli is Belfry's command line.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"time"

	"github.com/alecthomas/kong"

	"belfry/app/config"
	"belfry/app/server"
)

type commands struct {
	Serve serveCommand `cmd:"" help:"Migrate the database, then serve."`

	Admin adminCommands `cmd:"" help:"Manage accounts."`
	Send  sendCommands  `cmd:"" help:"Post an issue, a comment or a status to a running Belfry."`

	Listen listenCommand `cmd:"" help:"Forward a running Belfry's events to an address that only this machine can reach."`

	Demo demoCommand `cmd:"" help:"Serve a sample team on a throwaway database."`

	Doctor doctorCommand `cmd:"" help:"Check the configuration against the real services."`
	Backup backupCommand `cmd:"" help:"Write a consistent copy of the database, even while Belfry serves."`

	PushKeys pushKeysCommand `cmd:"" help:"Print a new pair of keys for push."`

	Version versionCommand `cmd:"" help:"Print the version."`
}

// Process is a command's arguments, environment and standard streams.
type Process struct {
	Args    []string // without the program's name
	Environ []string
	Stdin   io.Reader
	Stdout  io.Writer
	Stderr  io.Writer
}

// exit is the panic value that stops the parser after it prints help, in place of os.Exit.
type exit int

// Run runs one command until it is done or ctx ends, and returns the exit code.
func Run(ctx context.Context, p Process) (code int) {
	defer func() {
		if cause := recover(); cause != nil {
			status, ok := cause.(exit)
			if !ok {
				panic(cause)
			}
			code = int(status)
		}
	}()
	parser := kong.Must(&commands{},
		kong.Name("belfry"),
		kong.Description("A notification and webhook hub for code forges. It is configured by environment variables."),
		kong.Writers(p.Stdout, p.Stderr),
		kong.Exit(func(status int) { panic(exit(status)) }),
		kong.BindTo(ctx, (*context.Context)(nil)),
	)
	if len(p.Args) == 0 {
		p.Args = []string{"--help"}
	}
	command, err := parser.Parse(p.Args)
	if err != nil {
		fmt.Fprintf(p.Stderr, "belfry: %v\nRun \"belfry --help\" for the commands.\n", err)
		return exitMisuse
	}
	if err := command.Run(p); err != nil {
		fmt.Fprintln(p.Stderr, "belfry:", err)
		if coded, ok := errors.AsType[codedError](err); ok {
			return coded.code
		}
		return 1
	}
	return 0
}

func (p Process) logger() *slog.Logger { return slog.New(slog.NewTextHandler(p.Stderr, nil)) }

// withBelfry opens the configured Belfry, calls use, and closes it. A server may be running on the same database.
func (p Process) withBelfry(ctx context.Context, use func(*server.Belfry) error) error {
	cfg, err := config.Load(p.Environ)
	if err != nil {
		return err
	}
	b, err := server.Open(ctx, server.Options{Config: cfg, Log: p.logger(), Clock: time.Now})
	if err != nil {
		return err
	}
	return errors.Join(use(b), b.Close())
}

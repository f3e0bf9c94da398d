// Package app is the plumbline command as a library, so that a program can add its own kinds of upstream:
//
//	plugins := app.Builtin()
//	plugins.Sources = append(plugins.Sources, myAdapter)
//	app.Main(plugins)
package app

import (
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/plumbline-db/plumbline/conformance"
	"github.com/plumbline-db/plumbline/internal/cli"
	"github.com/plumbline-db/plumbline/internal/server"
	"github.com/plumbline-db/plumbline/sources"
)

// Plugins are the kinds of connection, source and topology that a server knows.
type Plugins struct {
	Connectors []sources.Connector
	Sources    []sources.Adapter
	Topologies []conformance.Kind
}

// Main runs the process's command line, and exits. SIGINT or SIGTERM stops it gently, and a second one at once.
func Main(plugins Plugins) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	os.Exit(Run(ctx, plugins, os.Args[1:], os.Stdout, os.Stderr))
}

// Run runs a command line, such as serve and its flags, and returns the exit code. A server stops when ctx ends.
func Run(ctx context.Context, plugins Plugins, args []string, stdout, stderr io.Writer) int {
	return cli.Run(ctx, args, server.Plugins(plugins), stdout, stderr)
}

// Eveable turns a prompt into a Next.js app that has been approved, built, opened in a browser, reviewed and deployed.
package main

import (
	"context"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/eveable/eveable/channels/terminal"
	"github.com/eveable/eveable/internal/config"
)

// version is set by the release build. Otherwise Go's own record of the module serves.
var version string

func main() { os.Exit(execute(context.Background(), rootCommand())) }

// execute runs a command line, and gives its exit code.
func execute(ctx context.Context, root *cobra.Command) int {
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	exit := exitOf(err)
	if command == root {
		exit.code = exitUsage
	}
	if exit.err != nil {
		root.PrintErrln("eveable:", terminal.Clean(exit.err.Error()))
	}
	return exit.code
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "eveable",
		Short:         "Turn a prompt into a Next.js app that is known to work",
		Version:       version,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	if build, ok := debug.ReadBuildInfo(); ok && version == "" {
		root.Version = build.Main.Version
	}
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return misuse(fmt.Errorf("%w; see %s --help", err, command.CommandPath()))
	})
	showSwitchesPlainly(root)
	root.AddCommand(
		buildCommand(), chatCommand(), repairCommand(), previewCommand(), publishCommand(), outsideCommand(), ownerLinkCommand(),
		listCommand(), showCommand(), exportCommand(), restoreCommand(), deleteCommand(),
		serveCommand(), backupCommand(), inviteCommand(), mcpCommand(), doctorCommand(), reviewCommand(), graphCommand(), evalCommand(),
	)
	return root
}

func readValues() (config.Values, error) { return config.ReadValues(os.Environ(), config.File) }

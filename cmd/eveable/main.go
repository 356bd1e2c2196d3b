// Eveable turns a prompt into a Next.js app that has been approved, built, opened in a browser, reviewed and deployed.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/eveable/eveable/internal/config"
)

// version is set by the release build. Otherwise Go's own record of the module serves.
var version string

// exitError sets the exit code. With no err, nothing more is printed.
type exitError struct {
	code int
	err  error
}

func (e exitError) Error() string {
	if e.err == nil {
		return fmt.Sprint("exit code ", e.code)
	}
	return e.err.Error()
}

func main() {
	err := rootCommand().Execute()
	if err == nil {
		return
	}
	exit := exitError{code: 1, err: err}
	errors.As(err, &exit)
	if exit.err != nil {
		fmt.Fprintln(os.Stderr, "eveable:", exit.err)
	}
	os.Exit(exit.code)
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
	root.AddCommand(serveCommand(), doctorCommand(), reviewCommand())
	return root
}

func readValues() (config.Values, error) { return config.ReadValues(os.Environ(), config.File) }

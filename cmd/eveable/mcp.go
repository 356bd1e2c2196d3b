package main

import (
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/eveable/eveable/channels/mcp"
)

func mcpCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "mcp",
		Short: "Let another agent build apps, over MCP on standard input and output",
		Args:  takes(0, 0),
	}
	serverURL := serverFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
		service, err := connect(*serverURL, toWork, command.ErrOrStderr())
		if err != nil {
			return err
		}
		err = mcp.Serve(ctx, service.Client, command.Root().Version, command.InOrStdin(), command.OutOrStdout())
		if ctx.Err() != nil {
			err = nil
		}
		return errors.Join(err, service.release())
	}
	return command
}

package main

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/eveable/eveable/channels/api"
)

func restoreCommand() *cobra.Command {
	return onConsole(&cobra.Command{
		Use:               "restore SESSION VERSION",
		Short:             "Bring back an earlier version, as a new one",
		Long:              "Bring back an earlier version as a new one, and check it again. `eveable show` lists the versions." + exitCodesHelp,
		Args:              takes(2, 2),
		ValidArgsFunction: completeSession,
	}, toWork, func(ctx context.Context, c *console, args []string) error {
		version, err := strconv.Atoi(strings.TrimPrefix(strings.ToLower(args[1]), "v"))
		if err != nil || version < 1 {
			return misuse(fmt.Errorf("the version must be a number from 1, not %q", args[1]))
		}
		c.Session.ID = args[0]
		if err := c.Run(ctx, func() (api.Accepted, error) { return c.Client.Restore(ctx, args[0], version) }); err != nil {
			return err
		}
		if err := c.settle(ctx, c.attended()); err != nil {
			return err
		}
		return c.finish(c.verdict())
	})
}

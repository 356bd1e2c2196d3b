package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"
)

func listCommand() *cobra.Command {
	return onConsole(&cobra.Command{
		Use:               "list [WORDS]",
		Aliases:           []string{"ls"},
		Short:             "List sessions, or those whose title has the words",
		Args:              cobra.ArbitraryArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
	}, toRead, func(ctx context.Context, c *console, words []string) error {
		list, err := c.Client.Sessions(ctx, strings.Join(words, " "))
		switch {
		case err != nil:
			return err
		case c.asJSON:
			return c.result(list)
		case len(list.Sessions) > 0:
			c.Screen.Sessions(list.Sessions)
		case len(words) > 0:
			c.command.PrintErrln("No session matches.")
		default:
			c.command.PrintErrln("There are no sessions yet. To start one:", c.suggest("chat"))
		}
		return nil
	})
}

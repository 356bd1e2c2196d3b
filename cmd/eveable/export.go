package main

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/eveable/eveable/channels/client"
	"github.com/eveable/eveable/channels/terminal"
)

func exportCommand() *cobra.Command {
	var out string
	var version int
	command := &cobra.Command{
		Use:               "export SESSION",
		Short:             "Save an app's source as a zip or a folder",
		Long:              "Save an app's source: by default as a zip here, named after the app. Nothing is ever overwritten.",
		Args:              takes(1, 1),
		ValidArgsFunction: completeSession,
	}
	command.Flags().StringVarP(&out, "out", "o", "", "a new or empty folder, a new `PATH` that ends in .zip, or - for standard output")
	command.Flags().IntVar(&version, "version", 0, "the version `N` (default: the one in the preview)")
	return onConsole(command, toRead, func(ctx context.Context, c *console, args []string) error {
		if out == "-" {
			return c.pipeExport(ctx, args[0], version)
		} else if err := client.CheckDestination(out); err != nil {
			return misuse(err)
		}
		path, err := c.save(ctx, args[0], version, out)
		if err != nil {
			return err
		}
		return c.result(map[string]string{"path": path})
	})
}

func (c *console) save(ctx context.Context, id string, version int, path string) (string, error) {
	archive, err := c.Client.Export(ctx, id, version)
	if err != nil {
		return "", err
	}
	path = cmp.Or(path, archive.Name)
	if err := archive.Save(path); err != nil {
		return "", err
	}
	c.Screen.Say("The source is in %s", path)
	return path, nil
}

func (c *console) pipeExport(ctx context.Context, id string, version int) error {
	if c.asJSON || terminal.IsTerminal(c.command.OutOrStdout()) {
		return misuse(errors.New("--out - writes a zip, so it needs a pipe or a file and no --json"))
	}
	archive, err := c.Client.Export(ctx, id, version)
	if err == nil {
		_, err = c.command.OutOrStdout().Write(archive.Zip)
	}
	return err
}

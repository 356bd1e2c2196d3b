package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/eveable/eveable/channels/server"
)

const shutdownTimeout = 30 * time.Second

func serveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "serve",
		Short: "Run the service: the studio, the API, Eve's protocol and the previews",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			values, err := readValues()
			if err != nil {
				return err
			}
			logger := slog.New(slog.NewTextHandler(command.ErrOrStderr(), nil))
			slog.SetDefault(logger)
			service, err := server.Start(ctx, server.Options{Values: values, Logger: logger})
			if err != nil {
				return err
			}
			settings := service.Agent.Config()
			fmt.Fprintf(command.OutOrStdout(), "Eveable is at %s\n  Model:   %s\n  Sandbox: %s\n  Data:    %s\n",
				service.URL, settings.Model, service.Agent.Provider.Name(), settings.DataDir)
			service.Agent.PrepareSandbox()

			<-ctx.Done()
			stop() // a second signal ends the process at once
			logger.Info("stopping")
			closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
			defer cancel()
			return service.Close(closing)
		},
	}
}

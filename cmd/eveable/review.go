package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/eveable/eveable/tools/securityreview"
)

const (
	exitFindings    = 1
	exitCouldNotRun = 2
)

func reviewCommand() *cobra.Command {
	var asJSON, asSARIF bool
	var accepted []string
	command := &cobra.Command{
		Use:   "review DIR",
		Short: "Run the security review on a project",
		Long:  "Run the security review on a project.\n\nExit status: 0 passed, 1 blocking findings, 2 could not run.",
		RunE: func(command *cobra.Command, args []string) error {
			write := securityreview.WriteText
			switch {
			case len(args) != 1:
				return couldNotRun(command, errors.New("name one folder to review, as in: eveable review my-app"))
			case asJSON && asSARIF:
				return couldNotRun(command, errors.New("choose one of --json and --sarif"))
			case asJSON:
				write = securityreview.WriteJSON
			case asSARIF:
				write = securityreview.WriteSARIF
			}
			review, err := securityreview.RunFolder(command.Context(), args[0], accepted)
			if err == nil {
				err = write(command.OutOrStdout(), review)
			}
			if err != nil {
				return couldNotRun(command, err)
			}
			if !review.Passed() {
				return exitError{code: exitFindings}
			}
			return nil
		},
	}
	command.SetFlagErrorFunc(couldNotRun)
	command.Flags().BoolVar(&asJSON, "json", false, "print the result as JSON")
	command.Flags().BoolVar(&asSARIF, "sarif", false, "print the result as SARIF 2.1.0")
	command.Flags().StringSliceVar(&accepted, "accept", nil, "fingerprints of findings that should not block")
	return command
}

func couldNotRun(_ *cobra.Command, err error) error {
	return exitError{code: exitCouldNotRun, err: err}
}

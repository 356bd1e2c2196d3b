package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// plainSwitch hides a flag's IsBoolFlag, for which pflag would list it as --yes[=true|false].
type plainSwitch struct{ pflag.Value }

// showSwitchesPlainly acts when usage is printed, since cobra adds --help and --version only as it runs.
func showSwitchesPlainly(root *cobra.Command) {
	usage := root.UsageFunc()
	root.SetUsageFunc(func(command *cobra.Command) error {
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			if flag.Value.Type() == "bool" {
				flag.Value = plainSwitch{flag.Value}
			}
		})
		return usage(command)
	})
}

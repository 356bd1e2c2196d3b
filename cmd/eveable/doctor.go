package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/eveable/eveable/internal/config"
	"github.com/eveable/eveable/internal/model/endpoint"
	"github.com/eveable/eveable/internal/openid"
	"github.com/eveable/eveable/internal/settings"
	"github.com/eveable/eveable/internal/store"
	"github.com/eveable/eveable/internal/vault"
	"github.com/eveable/eveable/sandbox"
	"github.com/eveable/eveable/sandbox/backend"
	"github.com/eveable/eveable/sandbox/postgres"
	"github.com/eveable/eveable/server"
	"github.com/eveable/eveable/tools/connections"
)

func doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the settings, the sandbox and each configured service",
		Long:  "Check the settings, the sandbox and each configured service. The exit code is 1 if anything needs fixing.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			values, err := readValues()
			if err != nil {
				return err
			}
			current, err := config.Parse(values)
			if err != nil {
				return err
			}
			ctx := command.Context()
			found := []sandbox.Diagnosis{
				writable("data folder", "EVEABLE_DATA_DIR", current.DataDir), writable("cache folder", "EVEABLE_CACHE_DIR", current.CacheDir),
			}
			if layered, err := withSaved(ctx, values, current.DataDir); err != nil {
				found = append(found, sandbox.Diagnosis{Name: "saved settings", Detail: err.Error()})
			} else {
				current = layered
			}
			found = append(found, backend.Diagnose(ctx, server.SandboxOptions(current))...)
			found = append(found, checkAppsData(ctx, current)...)
			found = append(found, checkOpenID(ctx, current)...)
			return printDiagnoses(command.OutOrStdout(), current, append(found, checkServices(ctx, current)...))
		},
	}
}

func writable(name, setting, dir string) sandbox.Diagnosis {
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		var probe *os.File
		probe, err = os.CreateTemp(dir, "doctor")
		if err == nil {
			err = errors.Join(probe.Close(), os.Remove(probe.Name()))
		}
	}
	if err != nil {
		return sandbox.Diagnosis{Name: name, Detail: err.Error(), Fix: "set " + setting + " to a folder that you can write to"}
	}
	return sandbox.Diagnosis{Name: name, OK: true, Detail: dir}
}

// withSaved adds the settings that were saved in the studio.
func withSaved(ctx context.Context, values config.Values, dataDir string) (config.Config, error) {
	database, err := store.OpenConfigured(ctx, values["EVEABLE_DATABASE_URL"], dataDir)
	if err != nil {
		return config.Config{}, err
	}
	defer database.Close()
	secrets, err := vault.New(values["EVEABLE_SECRET_KEY"], dataDir)
	if err != nil {
		return config.Config{}, err
	}
	layered, err := settings.Open(ctx, values, database.Settings(), secrets)
	if err != nil {
		return config.Config{}, err
	}
	return layered.Config(), nil
}

// checkAppsData has nothing to add where the sandbox or the store has been reported as broken.
func checkAppsData(ctx context.Context, current config.Config) []sandbox.Diagnosis {
	provider, err := backend.Open(ctx, server.SandboxOptions(current))
	if err != nil {
		return nil
	}
	database, err := store.OpenConfigured(ctx, current.DatabaseURL, current.DataDir)
	if err != nil {
		return nil
	}
	defer database.Close()
	options := postgres.Options{Provider: provider, DataDir: current.DataDir, URL: current.AppsDatabaseURL, Settings: database.Settings()}
	return []sandbox.Diagnosis{postgres.Diagnose(ctx, options)}
}

func checkOpenID(ctx context.Context, current config.Config) []sandbox.Diagnosis {
	origin := cmp.Or(current.PublicURL, "http://"+current.Addr)
	provider := openid.New(current.Team.OpenID, origin)
	if provider == nil {
		return nil
	} else if err := provider.Check(ctx); err != nil {
		return []sandbox.Diagnosis{{Name: "single sign-on", Detail: err.Error(), Fix: "set EVEABLE_OIDC_ISSUER to the provider's issuer"}}
	}
	detail := provider.Issuer + " answers, and must allow the redirect URI " + origin + openid.CallbackPath
	return []sandbox.Diagnosis{{Name: "single sign-on", OK: true, Detail: detail}}
}

func checkServices(ctx context.Context, current config.Config) (found []sandbox.Diagnosis) {
	for _, service := range settings.Services {
		result := connections.Test(ctx, endpoint.New, current, service)
		found = append(found, sandbox.Diagnosis{Name: result.Title, OK: result.OK || !result.Configured, Detail: result.Detail})
		for _, tried := range result.Models {
			found = append(found, sandbox.Diagnosis{OK: len(tried.Unfit) == 0, Detail: tried.Detail})
		}
	}
	return found
}

func printDiagnoses(out io.Writer, current config.Config, found []sandbox.Diagnosis) (err error) {
	for _, diagnosis := range found {
		mark := "ok  "
		if !diagnosis.OK {
			mark, err = "FAIL", exitError{code: 1}
		}
		fmt.Fprintf(out, "%s  %-14s %s\n", mark, diagnosis.Name, current.Redact(diagnosis.Detail))
		if diagnosis.Fix != "" {
			fmt.Fprintf(out, "      fix: %s\n", strings.ReplaceAll(diagnosis.Fix, "\n", "\n           "))
		}
	}
	return err
}

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/eveable/eveable/channels/server"
	"github.com/eveable/eveable/internal/config"
	"github.com/eveable/eveable/internal/model/endpoint"
	"github.com/eveable/eveable/sandbox"
	"github.com/eveable/eveable/sandbox/backend"
	"github.com/eveable/eveable/tools/deployvercel"
	"github.com/eveable/eveable/tools/refero"
	"github.com/eveable/eveable/tools/unsplash"
)

const checkTimeout = 30 * time.Second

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
			settings, err := config.Parse(values)
			if err != nil {
				return err
			}
			ctx := command.Context()
			found := []sandbox.Diagnosis{writable("data folder", "EVEABLE_DATA_DIR", settings.DataDir), writable("cache folder", "EVEABLE_CACHE_DIR", settings.CacheDir)}
			found = append(found, backend.Diagnose(ctx, server.SandboxOptions(settings))...)
			return printDiagnoses(command.OutOrStdout(), settings, append(found, checkServices(ctx, settings)...))
		},
	}
}

func writable(name, setting, dir string) sandbox.Diagnosis {
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		var probe *os.File
		if probe, err = os.CreateTemp(dir, "doctor"); err == nil {
			err = errors.Join(probe.Close(), os.Remove(probe.Name()))
		}
	}
	if err != nil {
		return sandbox.Diagnosis{Name: name, Detail: err.Error(), Fix: "set " + setting + " to a folder that you can write to"}
	}
	return sandbox.Diagnosis{Name: name, OK: true, Detail: dir}
}

func checkServices(ctx context.Context, settings config.Config) []sandbox.Diagnosis {
	vercel := deployvercel.New(nil, deployvercel.Options{Token: settings.Vercel.Key, APIURL: settings.Vercel.URL, Scope: settings.VercelScope})
	references := refero.New(refero.Options{URL: settings.Refero.URL, APIKey: settings.Refero.Key})
	photos := unsplash.New(unsplash.Options{BaseURL: settings.Unsplash.URL, AccessKey: settings.Unsplash.Key})
	var found []sandbox.Diagnosis
	for _, service := range []struct {
		name, works, unset string
		configured         bool
		check              func(context.Context) error
	}{
		{"model", settings.Model.String(), settings.Model.String(), settings.Model.Configured(), (&endpoint.Client{Config: settings.Model}).Check},
		{"Vercel", "the token works", "VERCEL_TOKEN is not set; builds end at the preview", vercel.Configured(), vercel.Check},
		{"Refero", "the key works", "REFERO_API_KEY is not set; designs use no references", references.Configured(), references.Check},
		{"Unsplash", "the key works", "UNSPLASH_ACCESS_KEY is not set; sites use uploads and artwork", photos.Configured(), photos.Check},
	} {
		diagnosis := sandbox.Diagnosis{Name: service.name, OK: true, Detail: service.unset}
		if service.configured {
			limited, cancel := context.WithTimeout(ctx, checkTimeout)
			diagnosis.Detail = service.works
			if err := service.check(limited); err != nil {
				diagnosis.OK, diagnosis.Detail = false, err.Error()
			}
			cancel()
		}
		found = append(found, diagnosis)
	}
	return found
}

func printDiagnoses(out io.Writer, settings config.Config, found []sandbox.Diagnosis) (err error) {
	for _, diagnosis := range found {
		mark := "ok  "
		if !diagnosis.OK {
			mark, err = "FAIL", exitError{code: 1}
		}
		fmt.Fprintf(out, "%s  %-13s %s\n", mark, diagnosis.Name, settings.Redact(diagnosis.Detail))
		if diagnosis.Fix != "" {
			fmt.Fprintf(out, "      fix: %s\n", strings.ReplaceAll(diagnosis.Fix, "\n", "\n           "))
		}
	}
	return err
}

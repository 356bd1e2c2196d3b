// Package stillpage draws a project's home page as one HTML document that needs no script and loads nothing.
// It runs the project's own components on the toolchain's React, in a sandbox, with no `next build`.
package stillpage

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/eveable/eveable/internal/errs"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/sandbox"
	"github.com/eveable/eveable/tools/generatesite"
)

// Policy is the Content-Security-Policy to serve a page with.
const Policy = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'self'"

const (
	maxSandboxes = 2
	timeout      = time.Minute
)

var (
	//go:embed draw.mjs
	script []byte

	sandboxes = semaphore.NewWeighted(maxSandboxes)
)

// Site draws the whole of a one-page site.
func Site(ctx context.Context, provider sandbox.Provider, site spec.Site, assets generatesite.Assets) ([]byte, error) {
	project, err := generatesite.Generate(site, assets)
	if err != nil {
		return nil, err
	}
	pages, err := Draw(ctx, provider, project)
	if err != nil {
		return nil, err
	}
	return pages[0], nil
}

// Draw gives a page for each project. They share one sandbox, whose start is most of the cost.
// The projects must be our own templates: no component may wait for data, or import a package that the toolchain lacks.
func Draw(ctx context.Context, provider sandbox.Provider, projects ...spec.Tree) ([][]byte, error) {
	files, args := spec.Tree{"draw.mjs": script}, []string{"node", "draw.mjs"}
	for i, project := range projects {
		name := strconv.Itoa(i)
		code, styles, err := bundle(project)
		if err != nil {
			return nil, err
		}
		files[name+".cjs"], files[name+".css"], args = code, styles, append(args, name)
	}
	output, err := run(ctx, provider, files, args)
	if err != nil {
		return nil, errs.While("drawing a page", err)
	}
	var drawn []struct{ Markup, Styles string }
	if err := json.Unmarshal(output, &drawn); err != nil {
		return nil, errs.While("reading a drawn page", err)
	} else if len(drawn) != len(projects) {
		return nil, fmt.Errorf("%d pages were drawn of %d", len(drawn), len(projects))
	}
	pages := make([][]byte, len(projects))
	for i, page := range drawn {
		pages[i], err = selfContained(page.Markup, page.Styles, projects[i])
		if err != nil {
			return nil, err
		}
	}
	return pages, nil
}

func run(ctx context.Context, provider sandbox.Provider, files spec.Tree, args []string) ([]byte, error) {
	if err := sandboxes.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer sandboxes.Release(1)
	box, err := provider.Create(ctx, sandbox.App)
	if err != nil {
		return nil, err
	}
	defer box.Close()
	if err := box.Write(ctx, sandbox.AppDir, files); err != nil {
		return nil, err
	}
	var output bytes.Buffer
	command := sandbox.Command{Args: args, Env: map[string]string{"NODE_ENV": "production"}, Timeout: timeout, Stdout: &output}
	err = sandbox.Exec(ctx, box, command)
	return output.Bytes(), err
}

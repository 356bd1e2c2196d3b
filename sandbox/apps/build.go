package apps

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/sandbox"
	"github.com/eveable/eveable/sandbox/packages"
	"github.com/eveable/eveable/sandbox/supervisor"
)

const (
	// `next build` prints this once it has written the route types, which the typecheck reads.
	routeTypesWritten = "Creating an optimized production build"
	buildDataDir      = "/tmp/build-data"
	killedStatus      = 137
	maxLogBytes       = 12_000
)

// Build is the outcome of the quality commands on one tree.
type Build struct {
	SandboxID string
	Installed bool            // the app needed packages beyond the toolchain
	Typecheck *sandbox.Result // nil if it did not run
	Compile   *sandbox.Result
	Failure   *spec.Failure
}

// Build installs what is missing, then typechecks and builds side by side. The commands are ours, not the app's scripts.
func (a *App) Build(ctx context.Context, tree spec.Tree) (build Build, err error) {
	err = a.work(ctx, func(ctx context.Context, b *bench) (err error) {
		build, err = a.build(ctx, b, tree)
		return err
	})
	return build, err
}

// withBuild runs job on a sandbox that holds the tree's build, making that first if need be.
func (a *App) withBuild(ctx context.Context, tree spec.Tree, job func(context.Context, *bench) (*spec.Failure, error)) (failure *spec.Failure, err error) {
	err = a.work(ctx, func(ctx context.Context, b *bench) error {
		build, err := a.build(ctx, b, tree)
		if failure = build.Failure; err == nil && failure == nil {
			failure, err = job(ctx, b)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return failure, nil
}

func (a *App) build(ctx context.Context, b *bench, tree spec.Tree) (build Build, err error) {
	if b.built != nil && b.built.Equal(tree) {
		return b.build, nil
	}
	build.SandboxID = b.box.ID()
	if build.Failure = packages.CheckImports(tree); build.Failure != nil {
		return build, nil
	}
	if build.Failure, err = a.load(ctx, b, tree); build.Failure != nil || err != nil {
		return build, err
	}
	build.Installed = !b.layer.Empty()
	if err := b.box.Remove(ctx, buildDataDir); err != nil {
		return build, err
	}
	if err := b.box.Write(ctx, buildDataDir, nil); err != nil {
		return build, err
	}

	b.routes = nil
	group, groupCtx := errgroup.WithContext(ctx)
	typecheck := func() error {
		result, err := b.box.Run(groupCtx, b.tsc())
		build.Typecheck, b.routes = &result, routeFiles(tree)
		return err
	}
	output := &cue{phrase: routeTypesWritten, then: sync.OnceFunc(func() { group.Go(typecheck) })}
	group.Go(func() error {
		command := b.next(sandbox.AppDir, buildDataDir, b.origin, "build")
		command.Stdout = output
		result, err := b.box.Run(groupCtx, command)
		result.Stdout = output.String()
		if build.Compile = &result; result.OK() {
			output.then()
		}
		return err
	})
	if err := group.Wait(); err != nil {
		return build, err
	}

	if build.Typecheck != nil {
		build.Failure = verdict(spec.GateTypecheck, "The typecheck", *build.Typecheck)
	}
	if build.Failure == nil {
		build.Failure = verdict(spec.GateBuild, "The build", *build.Compile)
	}
	if build.Failure == nil {
		b.built, b.build = maps.Clone(tree), build
	}
	return build, nil
}

// Typecheck runs that gate alone.
func (a *App) Typecheck(ctx context.Context, tree spec.Tree) (failure *spec.Failure, err error) {
	if failure := packages.CheckImports(tree); failure != nil {
		return failure, nil
	}
	err = a.work(ctx, func(ctx context.Context, b *bench) (err error) {
		if failure, err = a.load(ctx, b, tree); failure != nil || err != nil {
			return err
		}
		if routes := routeFiles(tree); b.routes == nil || !slices.Equal(routes, b.routes) {
			b.routes = nil
			result, err := b.box.Run(ctx, b.next(sandbox.AppDir, buildDataDir, b.origin, "typegen"))
			if failure = verdict(spec.GateTypecheck, "Reading the routes", result); failure != nil || err != nil {
				return err
			}
			b.routes = routes
		}
		result, err := b.box.Run(ctx, b.tsc())
		failure = verdict(spec.GateTypecheck, "The typecheck", result)
		return err
	})
	return failure, err
}

// Exec runs one of our commands on a tree and its packages, without building. A failure is about the packages.
func (a *App) Exec(ctx context.Context, tree spec.Tree, command sandbox.Command) (result sandbox.Result, failure *spec.Failure, err error) {
	err = a.work(ctx, func(ctx context.Context, b *bench) (err error) {
		if failure, err = a.load(ctx, b, tree); failure != nil || err != nil {
			return err
		}
		stdout, command := &cappedBuffer{limit: MaxExecOutputBytes}, command
		command.Stdout = stdout
		result, err = b.box.Run(ctx, command)
		result.Stdout = string(stdout.bytes)
		return err
	})
	return result, failure, err
}

// MaxExecOutputBytes is how much Exec's command may print. Its output is kept whole.
const MaxExecOutputBytes = 8 << 20

// Lockfile returns the package-lock.json that matches a tree's package.json.
func (a *App) Lockfile(ctx context.Context, tree spec.Tree) (lockfile []byte, failure *spec.Failure, err error) {
	err = a.work(ctx, func(ctx context.Context, _ *bench) (err error) {
		if failure, err = a.fetch(ctx, tree); failure == nil && err == nil {
			lockfile = a.layer.Lockfile
		}
		return err
	})
	return lockfile, failure, err
}

// Provider is where the app's sandboxes come from.
func (a *App) Provider() sandbox.Provider { return a.pool.options.Provider }

// next runs Next.js for the app in dir.
func (b *bench) next(dir, data, origin string, args ...string) sandbox.Command {
	return sandbox.Command{
		Args: append([]string{"node", b.layer.Dir("next", dir) + "/dist/bin/next"}, args...),
		Dir:  dir,
		Env:  b.env(data, origin),
	}
}

func (b *bench) tsc() sandbox.Command {
	return sandbox.Command{Args: []string{"node", b.layer.Dir("typescript", sandbox.AppDir) + "/bin/tsc", "--noEmit", "--pretty", "false"}}
}

// routeFiles lists the files whose presence decides the route types.
func routeFiles(tree spec.Tree) []string {
	routes := []string{}
	for _, name := range tree.Paths() {
		stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
		if slices.Contains([]string{"page", "layout", "route", "default"}, stem) || strings.Contains("/"+name, "/pages/") {
			routes = append(routes, name)
		}
	}
	return routes
}

func verdict(gate spec.Gate, subject string, result sandbox.Result) *spec.Failure {
	if result.OK() {
		return nil
	}
	summary := subject + " failed."
	if result.TimedOut {
		summary = fmt.Sprintf("%s did not finish within %.0f minutes.", subject, sandbox.DefaultTimeout.Minutes())
	} else if result.ExitCode == killedStatus {
		summary = fmt.Sprintf("%s was killed, probably for using more than %d GiB of memory.", subject, sandbox.MaxMemoryBytes>>30)
	}
	return &spec.Failure{Gate: gate, Summary: summary, Log: EndOf(result.Output(), maxLogBytes)}
}

// EndOf keeps the last limit bytes of a log, from the start of a line where it can.
func EndOf(log string, limit int) string {
	if len(log) <= limit {
		return log
	}
	end := strings.ToValidUTF8(log[len(log)-limit:], "")
	if _, wholeLines, ok := strings.Cut(end, "\n"); ok && wholeLines != "" {
		end = wholeLines
	}
	return "[earlier output left out]\n" + end
}

// cue keeps a command's output, and calls then once a phrase has appeared in it.
type cue struct {
	supervisor.Tail
	phrase string
	then   func()
	recent []byte
}

func (c *cue) Write(p []byte) (int, error) {
	if c.recent = append(c.recent, p...); bytes.Contains(c.recent, []byte(c.phrase)) {
		c.then()
	}
	c.recent = c.recent[max(0, len(c.recent)-len(c.phrase)):]
	return c.Tail.Write(p)
}

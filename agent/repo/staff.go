package repo

import (
	"cmp"
	"context"
	"path"
	"strings"

	"github.com/eveable/eveable/agent/journal"
	"github.com/eveable/eveable/agent/turn"
	"github.com/eveable/eveable/internal/markdown"
	"github.com/eveable/eveable/internal/nodeproject"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/internal/store"
	"github.com/eveable/eveable/internal/toolloop"
	"github.com/eveable/eveable/sandbox/repos"
	"github.com/eveable/eveable/sandbox/workbench"
	"github.com/eveable/eveable/subagents/specialists"
	"github.com/eveable/eveable/tools/mcpservers"
	"github.com/eveable/eveable/tools/repochecks"
)

// staff gives a specialist what it works with.
type staff struct {
	*turn.Turn
	source  *source
	mcp     mcpservers.Configurations
	sandbox repos.Project
}

// job is a specialist's work on the files of a commit.
type job func(place specialists.Workplace, files spec.Tree) error

// equip runs a job that can neither ask the user nor call an MCP server.
func (s staff) equip(ctx context.Context, step *journal.Step, commit string, do job) error {
	checker, stored, err := s.checker(ctx)
	if err != nil {
		return err
	}
	checkout, err := s.source.checkout(ctx, commit)
	if err != nil {
		return err
	}
	checker.Executables = checkout.Executables
	images, err := s.Uploads.ForModel(ctx)
	if err != nil {
		return err
	}
	documents, err := s.Uploads.Documents(ctx)
	if err != nil {
		return err
	}
	return do(specialists.Workplace{
		Caller: s.Caller(ctx, step), Observe: turn.Observer(ctx, step), Bench: recordedBench{s.Turn, step, checker},
		Base: checker.Base, Writable: checkout.Writable, Project: checker.Project(checkout.Files),
		Rules: s.State.Repo.Team.Rules, Notes: stored.Notes, History: s.Recent(), Images: images, Material: documents,
	}, checkout.Files)
}

// consult runs a job that can do both, and may so pause the turn.
func (s staff) consult(ctx context.Context, step *journal.Step, commit string, do job) error {
	return s.equip(ctx, step, commit, func(place specialists.Workplace, files spec.Tree) error {
		tools, instructions, closeAll, err := s.mcpTools(ctx, s.State.Repo.Team.MCP, s.approval(step))
		if err != nil {
			return err
		}
		defer closeAll()
		place.Outside, place.OutsideInstructions, place.Remember = tools, instructions, s.remember
		place.Ask = func(ctx context.Context, question string) (string, error) { return s.clarify(ctx, step, question) }
		return do(place, files)
	})
}

func (s staff) checker(ctx context.Context) (*repochecks.Checker, store.Workspace, error) {
	stored, err := s.Store.Workspaces().Find(ctx, s.State.Repo.WorkspaceID)
	if err != nil {
		return nil, stored, err
	}
	base, err := s.source.checkout(ctx, s.State.Repo.Base)
	checker := &repochecks.Checker{
		Sandbox: s.sandbox, Base: base.Files, Executables: base.Executables, Project: detectedSince(base.Files), Save: s.SaveScreenshot,
	}
	if stored.Configured {
		checker.Project = func(spec.Tree) spec.ProjectSettings { return stored.Project }
	}
	return checker, stored, err
}

// detectedSince detects settings as a change goes on, without letting it move or drop the checks that its base had.
func detectedSince(base spec.Tree) func(spec.Tree) spec.ProjectSettings {
	was := nodeproject.Detect(base)
	return func(tree spec.Tree) spec.ProjectSettings {
		now := nodeproject.Detect(tree)
		if now.Folder == was.Folder {
			now.Build, now.Test, now.Lint = cmp.Or(now.Build, was.Build), cmp.Or(now.Test, was.Test), cmp.Or(now.Lint, was.Lint)
		} else if was.Framework != "" && tree[path.Join(was.Folder, nodeproject.Manifest)] != nil {
			return was
		}
		return now
	}
}

// recordedBench takes its turn at the processors, and gives a resumed step the results that it got before.
type recordedBench struct {
	turn *turn.Turn
	step *journal.Step
	live specialists.Bench
}

func onBench[T any](ctx context.Context, b recordedBench, name string, work func() (T, error)) (T, error) {
	return journal.Once(ctx, b.step, b.step.Name(name), func() (T, error) { return turn.InSlot(ctx, b.turn, b.step, work) })
}

func (b recordedBench) Check(ctx context.Context, tree spec.Tree, request repochecks.Request) (repochecks.Report, error) {
	return onBench(ctx, b, strings.Join(request.Names, " "), func() (repochecks.Report, error) { return b.live.Check(ctx, tree, request) })
}

func (b recordedBench) Relock(ctx context.Context, tree spec.Tree) (repochecks.Lock, error) {
	return onBench(ctx, b, "relock", func() (repochecks.Lock, error) { return b.live.Relock(ctx, tree) })
}

// Lend is not recorded: a resumed step uses the app again, which brings its tabs back.
func (b recordedBench) Lend(ctx context.Context, tree spec.Tree, use func(context.Context, workbench.Stage) error) (*spec.Failure, error) {
	return turn.InSlot(ctx, b.turn, b.step, func() (*spec.Failure, error) { return b.live.Lend(ctx, tree, use) })
}

func (s staff) remember(ctx context.Context, note string) (problem string, err error) {
	return s.source.keeper.Remember(ctx, s.State.Repo.WorkspaceID, markdown.OneLine(s.Redact(ctx, note)))
}

// mcpTools connects to the servers of the session's owner, with the rights that the owner has now.
func (s staff) mcpTools(
	ctx context.Context, configuration string, gate toolloop.Gate,
) (tools []toolloop.Tool, instructions string, closeAll func(), err error) {
	owner := mcpservers.User{ID: s.Session.Owner}
	owner.Admin, err = s.Store.Users().IsAdmin(ctx, owner.ID)
	if err != nil {
		return nil, "", nil, err
	}
	box, err := s.mcp.Open(ctx, owner, configuration, gate)
	if err != nil {
		return nil, "", nil, err
	}
	return box.Tools, box.Instructions, box.Close, nil
}

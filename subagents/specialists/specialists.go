// Package specialists works on a repository that already exists. Each specialist is a prompt file and a set of tools
// in the one tool loop.
package specialists

import (
	"context"
	"embed"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/epics"
	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/internal/toolloop"
	"github.com/eveable/eveable/sandbox/workbench"
	"github.com/eveable/eveable/tools/code"
	"github.com/eveable/eveable/tools/graph"
	"github.com/eveable/eveable/tools/repochecks"
)

const (
	maxReadingSteps = 30
	maxWorkingSteps = 60
	maxGraphBytes   = 6000
)

//go:embed prompts/*.md
var prompts embed.FS

// Specialist is a member of the team.
type Specialist struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	Description string `json:"description"`
	// Selectable is false for those that only take tasks from the root agent.
	Selectable bool `json:"selectable"`

	// writes limits the files that it may change, which scope puts in words. Nil allows any.
	writes func(name string) bool
	scope  string
}

// All lists the team.
var All = []Specialist{
	{ID: spec.Engineer, Name: "Software Engineer", Description: "Writes and fixes code, with its tests.", Selectable: true},
	{ID: spec.Architect, Name: "Architect", Description: "Designs the system, and breaks stories into tasks.", Selectable: true,
		writes: code.IsDocument, scope: "documents"},
	{ID: spec.ProductManager, Name: "Product Manager", Description: "Writes requirements, epics and stories.", Selectable: true,
		writes: code.IsDocument, scope: "documents"},
	{ID: spec.DevOps, Name: "DevOps Engineer", Description: "Looks after CI, containers, scripts and configuration.", Selectable: true},
	{ID: spec.Frontend, Name: "Frontend", Description: "Builds screens and components."},
	{ID: spec.QA, Name: "QA", Description: "Writes tests, and tries the app in a browser.",
		writes: func(name string) bool { return !IsSource(name) }, scope: "tests and their set-up"},
}

// Find gives the specialist with an id.
func Find(id string) (Specialist, bool) {
	if i := slices.IndexFunc(All, func(s Specialist) bool { return s.ID == id }); i >= 0 {
		return All[i], true
	}
	return Specialist{}, false
}

// Bench is the work that needs a sandbox. A repochecks.Checker is one.
type Bench interface {
	Check(ctx context.Context, tree spec.Tree, request repochecks.Request) (repochecks.Report, error)
	Relock(ctx context.Context, tree spec.Tree) (repochecks.Lock, error)
	Lend(ctx context.Context, tree spec.Tree, use func(context.Context, workbench.Stage) error) (*spec.Failure, error)
}

// Workplace is what a specialist works with.
type Workplace struct {
	Caller  model.Caller
	Observe toolloop.Observer
	Bench   Bench
	// Base is the repository before the change, and Writable says why a path in it may not be written.
	Base     spec.Tree
	Writable func(name string) error
	Project  spec.ProjectSettings
	Rules    spec.Rules
	Notes    []string
	History  []spec.Exchange
	Images   []model.Image
	Material []spec.Material

	// Ask puts a question to the user. Its error ends the loop, as does that of Remember.
	Ask      func(ctx context.Context, question string) (answer string, err error)
	Remember func(ctx context.Context, note string) (problem string, err error)
	// Outside are the tools of MCP servers. Repairs and reviews never get them.
	Outside             []toolloop.Tool
	OutsideInstructions string
}

func prompt(names ...string) string {
	var parts []string
	for _, name := range names {
		text, err := prompts.ReadFile("prompts/" + name + ".md")
		if err != nil {
			panic(err) // The files are part of the binary.
		}
		parts = append(parts, string(text))
	}
	return strings.Join(parts, "\n")
}

// loop also sizes the draft to the role's model, so it comes before the briefing.
func (d Workplace) loop(ctx context.Context, role model.Role, system string, draft *code.Draft, tools ...toolloop.Tool) toolloop.Loop {
	draft.Reader = d.Caller.Facts(ctx, role)
	return toolloop.Loop{
		Caller: d.Caller, Role: role, System: system, Observe: d.Observe, State: draft.State, MaxSteps: maxReadingSteps,
		Tools: slices.Concat(code.ReadingTools(draft), []toolloop.Tool{graph.Tool(draft.Tree)}, tools),
	}
}

// consulting adds the tools that reach beyond the repository: the user, the notes and MCP servers.
func (d Workplace) consulting(loop toolloop.Loop) toolloop.Loop {
	loop.Tools = slices.Concat(loop.Tools, []toolloop.Tool{d.askUser(), d.remember()}, d.Outside)
	if d.OutsideInstructions != "" {
		loop.System += "\n## Outside servers\n\n" + d.OutsideInstructions
	}
	return loop
}

// briefing is the first message: the job as JSON, then what the repository says of itself.
func (d Workplace) briefing(job map[string]any, draft *code.Draft, shown ...string) model.Message {
	tree := draft.Tree()
	job["project"], job["rules"] = d.Project, describeRules(d.Rules)
	if len(d.Notes) > 0 {
		job["notesFromEarlierSessions"] = d.Notes
	}
	if len(d.Material) > 0 {
		job["material"] = d.Material
	}
	if len(d.History) > 0 {
		job["recentConversation"] = model.Latest(draft.Reader, d.History)
	}
	if all := epics.Read(tree); len(all) > 0 {
		job["epics"] = all
	}
	var guides []string
	for _, name := range tree.Paths() {
		folder, base := path.Dir(name), strings.ToLower(path.Base(name))
		// A guide speaks for its folder, so it counts if the app or a file at hand is in there.
		applies := folder == "." || slices.ContainsFunc(append([]string{d.Project.Folder + "/"}, shown...), func(file string) bool {
			return strings.HasPrefix(file, folder+"/")
		})
		if applies && (base == "agents.md" || base == "hints.md" || d.Rules.Architecture && base == architectureFile) ||
			d.Rules.MemoryBank && slices.Contains(memoryBank, name) {
			guides = append(guides, name)
		}
	}
	for _, name := range shown {
		if !slices.Contains(guides, name) {
			guides = append(guides, name)
		}
	}
	files := code.Context(draft.Reader, tree, guides)
	return model.User(fmt.Sprintf("%s\n\n%s\n\n%s", model.JSON(job), graph.Of(tree).Outline(maxGraphBytes), files), d.Images...)
}

func (d Workplace) reading(tree spec.Tree) *code.Draft {
	return code.NewRepositoryDraft(tree, d.Writable)
}

// Answer replies to a question about the repository, with tools that cannot change it.
func (d Workplace) Answer(ctx context.Context, specialist string, tree spec.Tree, job map[string]any) (string, error) {
	draft := d.reading(tree)
	loop := d.consulting(d.loop(ctx, model.CodeWriter, prompt(specialist, "team", "answer"), draft))
	loop.ProseEnds = true
	return loop.Run(ctx, d.briefing(job, draft))
}

func closing(tool toolloop.Tool) toolloop.Tool {
	tool.Closing = true
	return tool
}

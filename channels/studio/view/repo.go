package view

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/eveable/eveable/internal/gitstore"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
)

const maxImpactShown = 200

var repoTabs = []string{"review", "preview", "files", "epics", "team", "instructions", "cost"}

var (
	checkStatuses = map[string]status{
		spec.CheckPassed: {"good", "Passed"}, spec.CheckFailed: {"bad", "Failed"},
		spec.CheckExisting: {"waiting", "Failed before too"}, spec.CheckNotRun: {"plain", "Not run"},
	}
	verdicts = map[string]status{
		spec.VerdictApprove: {"good", "Approves"}, spec.VerdictRequestChanges: {"waiting", "Requests changes"},
		spec.VerdictBlock: {"bad", "Blocks"},
	}
)

func (p *Project) tabs() []string {
	if p.State.Repo != nil {
		return repoTabs
	}
	return p.permitted(tabs)
}

// FirstTab is the one that the project's bare address shows.
func (p *Project) FirstTab() string { return p.tabs()[0] }

func (p *Project) repoFile(name string) string {
	return p.page("files") + "?file=" + url.QueryEscape(name)
}

// workAsked is the plan or the change that a question is about, if either.
func (p *Project) workAsked(asked session.Question) (*spec.WorkPlan, *session.ChangeProposed) {
	switch repo := p.State.Repo; {
	case len(asked.Options) == 0: // it asks only what to revise
	case asked.Kind == session.QuestionPlan && repo.Plan != nil:
		return &repo.Plan.Plan, nil
	case asked.Kind == session.QuestionDiff:
		return nil, repo.Change
	}
	return nil, nil
}

func (b *block) hasCard() bool { return b.brief != nil || b.plan != nil || b.change != nil }

func (p *Project) repoHint() string {
	kind := ""
	if p.State.Pending != nil {
		kind = p.State.Pending.Kind
	}
	return cmp.Or(map[string]string{
		session.QuestionPlan: "Say what to change in the plan…", session.QuestionDiff: "Say what to change in the code…",
		session.QuestionClarify: "Answer the question…",
	}[kind], "Describe a change, or ask about the code…")
}

func (p *Project) repoStatus() status {
	switch repo := p.State.Repo; {
	case p.State.Error != nil:
		return status{"bad", "Did not finish"}
	case repo.Plan == nil && len(repo.Applied) > 0:
		return status{"good", "Applied"}
	}
	return status{"plain", "Idle"}
}

// previewKey changes when the preview does, and is "0" while there is none.
func (p *Project) previewKey() string {
	if shown := p.State.Repo.Shown(); shown != nil {
		return shown.Commit
	}
	return strconv.Itoa(p.State.Preview.Version)
}

// stagesOf groups a plan's tasks so that each comes one stage after the last that it waits for.
func stagesOf(plan spec.WorkPlan) (stages [][]spec.WorkTask) {
	depth := map[string]int{}
	for range plan.Tasks {
		for _, task := range plan.Tasks {
			for _, earlier := range task.DependsOn {
				depth[task.ID] = max(depth[task.ID], depth[earlier]+1)
			}
		}
	}
	byDepth := map[int][]spec.WorkTask{}
	for _, task := range plan.Tasks {
		byDepth[depth[task.ID]] = append(byDepth[depth[task.ID]], task)
	}
	for _, level := range slices.Sorted(maps.Keys(byDepth)) {
		stages = append(stages, byDepth[level])
	}
	return stages
}

// findingsByFile groups a review's findings, and sets apart those on files that the change leaves alone.
func findingsByFile(
	review spec.CodeReview, changes []gitstore.Change,
) (changed map[string][]spec.ReviewFinding, elsewhere []spec.ReviewFinding) {
	changed = map[string][]spec.ReviewFinding{}
	for _, found := range review.Findings {
		if slices.ContainsFunc(changes, func(change gitstore.Change) bool { return change.Path == found.File }) {
			changed[found.File] = append(changed[found.File], found)
		} else {
			elsewhere = append(elsewhere, found)
		}
	}
	slices.SortStableFunc(elsewhere, func(a, b spec.ReviewFinding) int { return cmp.Compare(a.File, b.File) })
	return changed, elsewhere
}

func severityOf(found spec.ReviewFinding) status {
	tone := map[string]string{"critical": "bad", "high": "bad", "medium": "waiting"}[found.Severity]
	if found.Existing {
		return status{"plain", sentence(found.Severity) + ", not new"}
	}
	return status{cmp.Or(tone, "plain"), sentence(found.Severity)}
}

func firstRepoFile(repo *session.Repo, files spec.Tree) string {
	var wanted []string
	if repo.Change != nil {
		for _, file := range repo.Change.Files {
			wanted = append(wanted, file.Path)
		}
	}
	for _, name := range slices.Concat(wanted, []string{"README.md"}, files.Paths()) {
		if _, exists := files[name]; exists {
			return name
		}
	}
	return ""
}

func titlesOf(plan spec.WorkPlan, ids []string) (titles []string) {
	for _, task := range plan.Tasks {
		if slices.Contains(ids, task.ID) {
			titles = append(titles, task.Title)
		}
	}
	return titles
}

// beforeHeading is the warning, if any, that comes before the description of a plan or a change.
func beforeHeading(text string) string {
	warning, _, _ := strings.Cut("\n"+text, "\n## ")
	return strings.TrimSpace(warning)
}

package startpreview

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/sandbox/browser"
	"github.com/eveable/eveable/sandbox/routes"
	"github.com/eveable/eveable/sandbox/workbench"
)

// The limits of one check. What they leave out is named in the result's notes.
const (
	MaxPages = 100
	MaxLinks = 200
	// samplesPerRoute is how many addresses of one dynamic route are loaded in the browser.
	samplesPerRoute = 2
)

const (
	pagesAtOnce       = 3
	maxFindings       = 100
	maxProblems       = 30
	maxServerLogBytes = 4000
)

// target is an address to load: a fixed page, or a link found on the page from.
type target struct{ path, from string }

// problem is a reason to fail.
type problem struct {
	Fault
	route, screenshotID string
}

// check is one walk through an app.
type check struct {
	stage  workbench.Stage
	save   spec.SaveScreenshot
	result *spec.PreviewResult

	routes   routes.Table
	queued   map[string]bool
	samples  map[string]int
	links    int
	remote   map[string]bool
	problems []problem
}

func newCheck(stage workbench.Stage, save spec.SaveScreenshot, result *spec.PreviewResult) *check {
	return &check{stage: stage, save: save, result: result, queued: map[string]bool{}, samples: map[string]int{}, remote: map[string]bool{}}
}

func (c *check) run(ctx context.Context) (failure *spec.Failure, err error) {
	c.routes, err = routes.Read(ctx, c.stage.Server.Box)
	if err != nil {
		return nil, err
	}
	var queue []target
	for _, path := range c.routes.Fixed {
		queue, c.queued[path] = append(queue, target{path: path}), true
	}
	c.result.PreviewHealthCheck.OK = true
	for len(queue) > 0 && len(c.problems) < maxProblems && len(c.result.Routes) < MaxPages {
		batch := queue[:min(len(queue), pagesAtOnce)]
		pages, err := c.askAll(ctx, batch)
		if err != nil {
			return nil, err
		}
		found, err := c.browse(ctx, pages)
		if err != nil {
			return nil, err
		}
		queue = append(queue[len(batch):], found...)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}

	if len(queue) > 0 {
		c.note("%d more addresses were not loaded.", len(queue))
	}
	if c.links > MaxLinks {
		c.note("Only the first %d links were followed.", MaxLinks)
	}
	for _, pattern := range c.routes.Dynamic {
		if c.samples[pattern] == 0 && !strings.Contains(pattern, "[[...") {
			c.note("%s was not loaded, as no page that a visitor can open links to it.", pattern)
		}
	}
	if len(c.remote) > 0 {
		c.note("What it loads from other websites (%d in all) was not checked, as the check has no internet.", len(c.remote))
	}
	failure = c.failure()
	if failure != nil && timedOut.MatchString(failure.Log) {
		err = c.stage.Browser.Pulse(ctx, c.stage.Site)
	}
	return failure, err
}

// browse loads each page at both widths, and returns the new links.
func (c *check) browse(ctx context.Context, paths []string) (found []target, err error) {
	if len(paths) == 0 {
		return nil, nil
	}
	var visits []browser.Visit
	for _, path := range paths {
		visits = append(visits, browser.Visit{
			URL: c.stage.Server.URL() + path, Viewport: browser.Desktop,
		}, browser.Visit{URL: c.stage.Server.URL() + path, Viewport: browser.Phone})
	}
	pages, err := c.visit(ctx, visits)
	if err != nil {
		return nil, err
	}
	for i, page := range pages {
		route, viewport := paths[i/2], visits[i].Viewport
		var screenshotID string
		if http.DetectContentType(page.Screenshot) == "image/jpeg" {
			screenshotID, err = c.save(ctx, page.Screenshot)
			if err != nil {
				return nil, fmt.Errorf("saving a screenshot: %w", err)
			}
			c.result.Screenshots = append(c.result.Screenshots, spec.Screenshot{ID: screenshotID, Route: route, Viewport: viewport})
		}
		for _, fault := range Faults(page) {
			c.fail(problem{fault, route, screenshotID})
		}
		for _, finding := range findingsOf(page) {
			finding.Route, finding.Viewport = route, viewport
			c.report(finding)
		}
		for _, address := range page.RemoteResources {
			c.remote[address] = true
		}
		for _, link := range page.Links {
			if c.worthFollowing(link) {
				found = append(found, target{path: link, from: route})
			}
		}
	}
	return found, nil
}

func (c *check) worthFollowing(link string) bool {
	path, _, _ := strings.Cut(link, "?")
	if path != "/" {
		path = strings.TrimSuffix(path, "/")
	}
	if !strings.HasPrefix(path, "/") || c.queued[path] {
		return false
	}
	c.queued[path] = true
	c.links++
	return c.links <= MaxLinks
}

// fail records a problem once, though both widths show it.
func (c *check) fail(p problem) {
	if !slices.ContainsFunc(c.problems, func(old problem) bool { return old.route == p.route && old.What == p.What }) {
		c.problems = append(c.problems, p)
	}
}

func (c *check) report(finding spec.PageFinding) {
	for i, old := range c.result.Findings {
		old.Viewport = finding.Viewport
		if old == finding {
			c.result.Findings[i].Viewport = ""
			return
		}
	}
	if len(c.result.Findings) < maxFindings {
		c.result.Findings = append(c.result.Findings, finding)
	}
}

func (c *check) note(format string, values ...any) {
	c.result.Notes = append(c.result.Notes, fmt.Sprintf(format, values...))
}

func (c *check) failure() *spec.Failure {
	if len(c.problems) == 0 {
		return nil
	}
	first := c.problems[0]
	failure := &spec.Failure{Gate: spec.GateBrowser, Summary: fmt.Sprintf("The page %s %s.", first.route, first.What)}
	var log []string
	for _, p := range c.problems[:min(len(c.problems), maxProblems)] {
		log = append(log, strings.TrimSpace(fmt.Sprintf("%s %s\n%.2000s", p.route, p.What, p.Detail)))
		if failure.ScreenshotID == "" {
			failure.ScreenshotID = p.screenshotID
		}
	}
	log = append(log, "The server's log:\n"+cmp.Or(c.stage.ServerErrors(maxServerLogBytes), "(empty)"))
	failure.Log = strings.Join(log, "\n")
	return failure
}

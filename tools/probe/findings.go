package probe

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/clip"
	"github.com/eveable/eveable/internal/errs"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/sandbox/browser"
	"github.com/eveable/eveable/tools/startpreview"
)

// GateAccessibility counts those repairs apart from the probe's.
const GateAccessibility spec.Gate = "accessibility"

const (
	maxProblems    = 16
	maxBarriers    = 10
	maxDetailBytes = 1500
	maxLogBytes    = 1500
	maxPlainBytes  = 300
)

var timedOut = regexp.MustCompile(`(?i)time(d )?out|is blank`)

// problem is one confirmed fault.
type problem struct {
	key   string // of the page, control or endpoint, which is then left alone
	soft  bool
	crash bool
	plain string // for the owner
	skip  string // the field that a second try must leave alone, to show the fault

	steps, detail, log string
	picture            []byte
}

// findings gathers what the walks of one version have found.
type findings struct {
	problems []problem
	barriers []spec.PageFinding
	notes    []string
	roles    []string
	routes   []string
}

func (f *findings) add(p problem) {
	p.plain = clip.Marked(p.plain, maxPlainBytes, "…")
	if !slices.ContainsFunc(f.problems, func(old problem) bool { return old.plain == p.plain && old.key == p.key }) {
		f.problems = append(f.problems, p)
	}
}

func (f *findings) has(key string) bool {
	return slices.ContainsFunc(f.problems, func(p problem) bool { return p.key == key })
}

func (f *findings) enough() bool { return len(f.problems) >= maxProblems }

func (f *findings) hard() bool {
	return slices.ContainsFunc(f.problems, func(p problem) bool { return !p.soft })
}

func (f *findings) note(format string, values ...any) {
	f.notes = including(f.notes, fmt.Sprintf(format, values...))
}

func including(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// saw notes a page that loaded, and each grave rule of accessibility that no other page has broken in the same way.
func (f *findings) saw(p *person, route string, violations []browser.Violation) {
	f.roles, f.routes = including(f.roles, p.role), including(f.routes, route)
	for _, v := range violations {
		known := slices.ContainsFunc(f.barriers, func(old spec.PageFinding) bool { return old.Rule == v.Rule && old.Element == v.Element })
		if (v.Impact == "serious" || v.Impact == "critical") && !known && len(f.barriers) < maxBarriers {
			f.barriers = append(f.barriers, spec.PageFinding{
				Kind: spec.PageAccessibility, Route: route, Rule: clip.Head(v.Rule, 60), Impact: v.Impact, Element: clip.Head(v.Element, 200),
				Detail: fmt.Sprintf("%.200s (%d on the page, as %s). %.400s", v.Help, v.Count, p, v.Advice),
			})
		}
	}
}

// report adds the evidence to a problem that a person has just met for the second time.
func (w *walk) report(ctx context.Context, p *person, at place, found problem) {
	found.log = w.serverLog()
	if found.crash && (noNetwork.MatchString(found.log) || noSetting.MatchString(found.log)) {
		w.found.note("Something on %s needs an outside service, and was not checked.", w.routeOf(at.address))
		return
	}
	w.pulse(ctx, timedOut.MatchString(found.detail+found.log))
	found.steps = fmt.Sprintf("As %s, at %s width: open %.200s", p, at.viewport, at.address)
	for _, c := range at.steps {
		if c.Fields > 0 {
			found.steps += ", fill in the fields"
		}
		found.steps += fmt.Sprintf(", use %q", c.Name)
	}
	if w.empty {
		found.steps += ". The database began empty, as when the app is first published"
	}
	found.picture = w.picture(ctx, p)
	w.found.add(found)
}

func (w *walk) crashed(ctx context.Context, p *person, at place, faults ...startpreview.Fault) {
	route := w.routeOf(at.address)
	w.report(ctx, p, at, problem{key: route, crash: true, plain: fmt.Sprintf("The page %s fails for %s.", route, p), detail: describe(faults)})
}

// failure is of the gravest kind that was found, and carries the evidence of all.
func (f *findings) failure(ctx context.Context, save spec.SaveScreenshot) (*spec.Failure, error) {
	failure := &spec.Failure{Gate: spec.GateProbe, Soft: !f.hard()}
	var log []string
	for _, soft := range []bool{false, true} {
		for _, p := range f.problems {
			if p.soft != soft {
				continue
			}
			failure.Plain = including(failure.Plain, p.plain)
			evidence := []string{p.plain, p.steps, clip.ForModel(p.detail, maxDetailBytes)}
			evidence = append(evidence, "The server's log: "+cmp.Or(clip.ForModel(p.log, maxLogBytes), "(nothing new)"))
			log = append(log, strings.Join(slices.DeleteFunc(evidence, func(line string) bool { return line == "" }), "\n"))
			if failure.ScreenshotID == "" && http.DetectContentType(p.picture) == "image/jpeg" {
				id, err := save(ctx, p.picture)
				if err != nil {
					return nil, errs.While("saving a screenshot", err)
				}
				failure.ScreenshotID = id
			}
		}
	}
	if len(log) == 0 {
		if len(f.barriers) == 0 {
			return nil, nil
		}
		failure = &spec.Failure{
			Gate: GateAccessibility, Advisory: true, Plain: []string{"Some pages are hard to use for people with a disability."},
		}
	}
	for _, b := range f.barriers {
		log = append(log, fmt.Sprintf("%s breaks the accessibility rule %s: %s\n%s", b.Route, b.Rule, b.Detail, b.Element))
	}
	failure.Summary, failure.Log = failure.Plain[0], strings.Join(log, "\n\n")
	return failure, nil
}

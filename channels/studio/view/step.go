package view

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/eveable/eveable/internal/clip"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/internal/steps"
)

// A step shows this much of each output, and this many lines of news.
const (
	maxLogBytes = 6000
	maxStepNews = 200
)

// The states of a step.
const (
	stepRunning = "running"
	stepDone    = "done"
	stepFailed  = "failed"
	stepBlocked = "blocked"
	stepStopped = "stopped"
	// It could not look, so it neither passed nor failed.
	stepUnchecked = "unchecked"
)

// step is one row of a timeline.
type step struct {
	id, name, state string
	started, ended  time.Time
	// news is what happened while it ran.
	news []string
	// notes are always in view: what failed, or what was repaired.
	notes []string
	log   string
}

func (s *step) title() string { return capitalised(steps.Title(s.name)) }

func (s *step) hear(line string) {
	s.news = append(s.news[max(0, len(s.news)+1-maxStepNews):], excerpt(line))
}

func (s *step) acted(action session.SubagentActed) {
	line := strings.TrimSpace(sentence(action.Tool) + " " + action.Subject)
	if action.Failed {
		line += ": " + session.Title(action.Output)
	}
	s.hear(line)
}

func (s *step) finish(at time.Time, result session.StepFinished) {
	output := gjson.ParseBytes(result.Output)
	s.state, s.ended, s.log = stepDone, at, logOf(output)
	// code_writer's first step only declares what it will write.
	if s.name == "code_writer" && output.Get("routes").Exists() {
		s.name = "planning_the_code"
	}
	for _, fix := range output.Get("fixes.#.explanation").Array() {
		s.notes = append(s.notes, fix.Str)
	}
	if result.Problem != "" {
		s.state = stepFailed
		s.notes = append(s.notes, result.Problem)
	}
	// A deployment that waits for the user to set or allow something is no fault of the app's.
	if output.Get("status").Str == spec.DeployBlocked && output.Get("verify").Exists() {
		s.state = stepBlocked
	} else if output.Get("status").Str == spec.NotChecked {
		s.state = stepUnchecked
	}
}

func (s *step) fullLog() string {
	return cmp.Or(strings.TrimSpace(strings.Join(s.news, "\n")+"\n\n"+s.log), "Nothing to show yet.")
}

// logOf picks what a person would read from a step's result.
func logOf(output gjson.Result) string {
	var lines []string
	add := func(text string) {
		text = strings.TrimSpace(text)
		if text != "" {
			lines = append(lines, text)
		}
	}
	for _, field := range []string{
		"message", "summary", "reason", "objective", "response", "description", "previewHealthCheck.stdout", "deploymentUrl",
	} {
		add(excerpt(output.Get(field).Str))
	}
	for _, command := range output.Get("commandResults").Array() {
		printed := strings.TrimSpace(command.Get("stdout").Str + "\n" + command.Get("stderr").Str)
		add("$ " + command.Get("command").Str + "\n" + clip.Tail(printed, maxLogBytes))
	}
	for _, flow := range output.Get("flows").Array() {
		add(flow.Get("name").Str + ": " + cmp.Or(excerpt(flow.Get("problem").Str), "worked"))
	}
	for _, result := range output.Get("requirements").Array() {
		add(strings.TrimPrefix(resultWords[result.Get("status").Str]+": ", ": ") + result.Get("text").Str)
	}
	for _, finding := range output.Get("findings").Array() {
		add(fmt.Sprint(cmp.Or(finding.Get("file").Str, finding.Get("route").Str), ": ",
			cmp.Or(finding.Get("issue").Str, finding.Get("detail").Str)))
	}
	for _, note := range output.Get("notes").Array() {
		add(note.Str)
	}
	if len(lines) == 0 {
		return excerpt(output.Get("@pretty").Raw)
	}
	return strings.Join(lines, "\n")
}

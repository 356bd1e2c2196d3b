// Package steps is how a turn's steps are shown to people, in the studio and in a terminal.
package steps

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/eveable/eveable/internal/session"
)

// Unconnected is set in the input of a step that only tells programs which setting a service lacks.
const Unconnected = "unconnected"

var titles = map[string]string{
	"intent":                      "Reading your message",
	"conversation":                "Writing the reply",
	"orchestrator":                "Planning",
	"design_research":             "Designing",
	"requirements":                "Listing what it must do",
	"site_writer":                 "Writing the words",
	"generate_next_app_from_spec": "Laying out the page",
	"code_writer":                 "Writing the code",
	"save_changes":                "Taking in your changes",
	"write_generated_files":       "Saving a version",
	"check_rows":                  "Checking your spreadsheet's rows",
	"try_on_data":                 "Trying it on a copy of the data",
	"carry_data_back":             "Preparing the data to go back",
	"run_quality_commands":        "Building it",
	"start_preview":               "Opening it in a browser",
	"read_generated_files":        "Making sure the files are intact",
	"run_security_review":         "Checking its security",
	"security_review":             "Looking deeper at its security",
	"check_packages":              "Checking the parts that it adds",
	"check_outside":               "Noting what cannot be tried",
	"probe_app":                   "Trying every page",
	"run_user_flows":              "Trying the main tasks",
	"tester":                      "Trying all that it must do",
	"autofix":                     "Fixing a problem",

	"host_app":            "Publishing",
	"stop_hosting":        "Taking it offline",
	"deploy_to_vercel":    "Sending it to Vercel",
	"promote_deployment":  "Making it the public version",
	"rollback_deployment": "Rolling back",

	"read_repository": "Reading the repository",
	"planner":         "Planning",
	"engineer":        "Software Engineer at work",
	"architect":       "Architect at work",
	"product_manager": "Product Manager at work",
	"devops":          "DevOps Engineer at work",
	"frontend":        "Frontend at work",
	"qa":              "QA at work",
	"update_epic":     "Updating the epic",
	"run_checks":      "Running the checks",
	"code_review":     "Reviewing the change",
	"apply_change":    "Making the branch",
}

// Title says what a step does. One that has no title goes by its name.
func Title(name string) string { return cmp.Or(titles[name], strings.ReplaceAll(name, "_", " ")) }

// Skipped reports whether a step does nothing that a person asked for or need hear of.
func Skipped(step session.StepStarted) bool { return gjson.GetBytes(step.Input, Unconnected).Bool() }

// OnlyTalks reports whether a step just reads a message or words a reply.
func OnlyTalks(name string) bool { return name == "intent" || name == "conversation" }

package probe

import (
	"context"
	"encoding/json"
	"maps"

	"github.com/eveable/eveable/sandbox/browser"
)

// Script is sandbox/browser/scripts/probe, with a way to ask whether the machine is well.
type Script interface {
	Probe(ctx context.Context, request, answer any) error
	Pulse(ctx context.Context, site browser.Site) error
}

// trouble is why the script could not finish a request.
type trouble struct {
	Trouble string
	Stalled bool
}

// call is one request that a page made.
type call struct {
	Method, Path string
	Headers      map[string]string
	Body         []byte
	Status       int
	Answer       string // the start of a 5xx's body
}

// reply is what an address led to, after redirects within the app.
type reply struct {
	trouble
	Status     int
	Path, Body string
	Page       bool
	Changes    []change
}

// The kinds of control.
const (
	kindSubmit = "submit"
	kindButton = "button"
	kindAnchor = "anchor" // a link to a part of the page that is not there
	kindSearch = "search"
)

// control is something to press.
type control struct {
	Key    string // the same for one control of every record
	Kind   string
	Label  string // its words or icon, without what belongs to a record
	Name   string // as a person would say it
	Shape  string // the elements around it
	Record string // the text of the row or card that it is in
	Fields int

	InForm, InDialog bool
	Everywhere       bool // in the header, navigation or footer
	Searches         bool // its form has a search box
	Wired            bool // something listens to it
	Current          bool // the tab or filter that is chosen already
	Opens            bool // it says that it opens something
}

// screen is what a page says and keeps.
type screen struct {
	Text     string
	Alerts   int
	Looks    int // changes with the elements' styles
	Storage  map[string]string
	Controls []control
}

// sight is a page, and what happened on the way to it.
type sight struct {
	trouble
	browser.Page
	screen
	Path      string
	Addresses []string // in its fields
	Said      []string // by alert and confirm
	Calls     []call
	Handed    bool // something went to another site or program
	Unsettled bool // a request was still open
}

// outcome is what came of using a control.
type outcome struct {
	sight
	Missing bool
	Was     screen
	Moment  int // just before

	Typed                       []string
	Entries                     []entry           // the words in the form that it must take, whatever else was chosen
	Found                       map[string]string // the start of what each text field held before, by its name
	Filled, Invalid, StillTyped bool
	Mutated                     bool
	Below                       string // a search box
	Changes                     []change
	CookiesBefore, Cookies      string

	sent bool // a message reached the inbox
}

// entry is the word that was typed into a field.
type entry struct{ Name, Label, Word string }

// driver keeps the first error, after which it does nothing and every answer is empty.
type driver struct {
	script Script
	site   browser.Site
	err    error
}

type arguments = map[string]any

func (d *driver) ask(ctx context.Context, action string, who *person, with arguments, answer any) {
	if d.err != nil {
		return
	}
	request := arguments{"action": action}
	if who != nil {
		request["who"] = who.key()
	}
	maps.Copy(request, with)
	d.err = d.script.Probe(ctx, request, answer)
}

// pulse must follow a time-out, before the app is blamed for it.
func (d *driver) pulse(ctx context.Context, stalled bool) {
	if stalled && d.err == nil {
		d.err = d.script.Pulse(ctx, d.site)
	}
}

func (d *driver) get(ctx context.Context, who *person, address string) (answer reply) {
	d.ask(ctx, "send", who, arguments{"path": address}, &answer)
	d.pulse(ctx, answer.Stalled)
	return answer
}

func (d *driver) replay(ctx context.Context, who *person, c call) (answer reply) {
	d.ask(ctx, "replay", who, arguments{"method": c.Method, "path": c.Path, "headers": c.Headers, "body": c.Body}, &answer)
	d.pulse(ctx, answer.Stalled)
	return answer
}

func (d *driver) open(ctx context.Context, who *person, at place, with arguments) (seen sight) {
	request := arguments{"path": at.address, "viewport": at.viewport}
	maps.Copy(request, with)
	d.ask(ctx, "open", who, request, &seen)
	d.pulse(ctx, seen.Stalled)
	return seen
}

func (d *driver) remember(ctx context.Context) int {
	var answer struct{ Moment int }
	d.ask(ctx, "remember", nil, nil, &answer)
	return answer.Moment
}

// restore puts back the database, and with browserToo the cookies and storage of whoever acted at that moment.
func (d *driver) restore(ctx context.Context, moment int, browserToo bool) bool {
	var answer struct{ Restored bool }
	d.ask(ctx, "restore", nil, arguments{"moment": moment, "browser": browserToo}, &answer)
	return answer.Restored
}

// rows is the whole database as text.
func (d *driver) rows(ctx context.Context) string {
	var answer struct{ Text string }
	d.ask(ctx, "rows", nil, nil, &answer)
	return answer.Text
}

func (d *driver) picture(ctx context.Context, who *person) []byte {
	var answer struct{ Picture []byte }
	d.ask(ctx, "picture", who, nil, &answer)
	return answer.Picture
}

func asJSON(value any) string {
	text, _ := json.Marshal(value) // It came from JSON.
	return string(text)
}

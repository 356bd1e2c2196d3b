package probe

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/eveable/eveable/starter"
)

const (
	maxSteps         = 4
	controlsPerShape = 6
	done             = "done"
	nonsense         = "qzxjvkwq"
	minListLines     = 6
)

var (
	destroys = regexp.MustCompile(`(?i)\b(delete|remove|trash|cancel|close|archive|reject|decline|deny|withdraw|leave|ban|block|suspend|` +
		`disable|deactivate|unpublish|hide|clear|empty|reset|revoke|refund|less|minus|decrease)\b`)
	grantsRole = regexp.MustCompile(`(?i)role|admin|staff|permission|banned|suspended`)
	searchable = regexp.MustCompile(`\pL{5,}`)
)

func (c control) destroys() bool { return destroys.MatchString(c.Name) }

// operator tries forms and controls, and notes for the replays what they read and stored.
type operator struct {
	w       *walk
	reading *readReplay
	writing *writeReplay
	kept    map[string]bool // the words that were stored for good, and by role the controls and routes that did so
	uses    int
}

// useAll uses each control that has not been. What destroys comes first, since it is taken back and the rest may hide it.
func (op *operator) useAll(ctx context.Context, p *person, at place, controls []control, print string, how pass) {
	controls = at.leadsTo(controls)
	first := slices.DeleteFunc(slices.Clone(controls), func(c control) bool { return !c.destroys() })
	controls = append(first, slices.DeleteFunc(slices.Clone(controls), control.destroys)...)
	keys, alike := map[string]bool{}, map[string]int{}
	for _, c := range controls {
		if keys[c.Key] || c.Searches || c.InDialog && c.Wired && c.Label == "lucide-x" || c.Kind == kindSearch && !how.last {
			continue
		}
		keys[c.Key] = true
		alike[c.Shape]++
		if alike[c.Shape] > controlsPerShape && c.Wired && !c.Opens {
			continue
		}
		next := at.then(c)
		if id := op.idOf(next); op.due(p, id, at.address, print) && op.w.within(p, op.uses, maxUses, "controls") {
			p.tried[id] = done
			if c.Kind == kindSearch {
				op.trySearch(ctx, p, next)
			} else if !op.use(ctx, p, next, how) {
				p.tried[id] = print
			}
		}
	}
}

// idOf names a control across records and people. One in a dialog is told from its like by what opened that.
func (op *operator) idOf(at place) string {
	c := at.last()
	switch {
	case c.Everywhere && c.Kind != kindAnchor:
		return c.Key
	case c.InDialog && len(at.steps) > 1:
		return op.w.routeOf(at.address) + at.steps[0].Key + c.Key
	}
	return op.w.routeOf(at.address) + c.Key
}

func (op *operator) due(p *person, id, address, print string) bool {
	switch {
	case p.tried[id] == done || p.tried[id] == print || op.w.found.has(id):
		return false
	case p.number > 1:
		return op.kept[p.role+id]
	case address == p.sentTo:
		return !op.w.worked[id]
	}
	return !op.w.worked[id] && !op.w.worked[p.role+id] && (p.role != starter.RoleOwner || !op.w.worked[starter.RoleMember+id])
}

// use reports whether the control is done with. One that was refused may work when the app has more in it.
func (op *operator) use(ctx context.Context, p *person, at place, how pass) bool {
	c, id := at.last(), op.idOf(at)
	op.uses++
	with := arguments{}
	o := op.w.act(ctx, p, at, with)
	if c.Fields > 0 && !o.stored() && (o.Missing || o.Invalid || o.refused()) && c.Kind == kindSubmit {
		with["sparing"] = true
		o = op.w.act(ctx, p, at, with)
	}
	if o.Missing || op.w.unclear(at, o.trouble) {
		return false
	}
	if first := op.judge(at, o); first != nil {
		op.w.undo(ctx, o)
		op.w.serverLog()
		with["patient"], with["unhurried"] = true, first.soft
		if first.skip != "" {
			with["skip"] = first.skip
		}
		o = op.w.act(ctx, p, at, with)
		if second := op.judge(at, o); second != nil && second.skip == "" {
			if second.soft == first.soft {
				second.key = id
				op.w.report(ctx, p, at, *second)
			}
			op.w.undo(ctx, o)
			return true
		}
	}
	if o.Missing || o.Trouble != "" {
		return false
	}

	if o.stored() && op.record(p, at, o) {
		op.w.undo(ctx, o)
		op.w.worked[p.role+id] = true
		return true
	}
	op.reading.take(p, at, o.sight, !o.stored() && len(o.Typed) == 0)
	if o.Path != at.address && !o.stored() {
		op.reading.clicked[op.w.routeOf(o.Path)] = true
	}
	revealed := o.revealed()
	switch {
	case o.stored():
		op.w.worked[p.role+id] = true
	case c.Fields > 0 && !o.Invalid && !o.refused() && len(revealed) == 0 && o.Path == at.address && len(secretsIn(o.Text)) <= len(o.Typed),
		c.Fields == 0 && len(revealed)+len(o.Calls)+len(o.news()) == 0 && !c.Opens && o.Path == at.address:
		op.w.worked[id] = true
	}
	if len(o.Changes) > 0 && !slices.ContainsFunc(revealed, inDialog) {
		at.steps = nil // What is stored shows by itself.
	}
	if o.Path == at.address && len(at.steps) < maxSteps {
		op.useAll(ctx, p, at, revealed, o.Text, how)
	}
	return o.stored() || !o.Invalid && !o.refused()
}

// record notes what an outcome stored, and reports whether to take it back so that the records and people stay as they are.
func (op *operator) record(p *person, at place, o outcome) (takeBack bool) {
	changes := meaningful(o.Changes)
	calls := slices.DeleteFunc(slices.Clone(o.Calls), func(c call) bool { return !c.isReplayed() })
	for _, c := range calls {
		op.w.worked["stores "+op.w.endpointOf(c)], op.w.worked[p.role+op.w.endpointOf(c)] = true, true
	}
	if len(calls) > 0 && len(changes) > 0 && p.number == 1 {
		op.writing.writes = append(op.writing.writes, write{by: p, at: at, calls: calls, moment: o.Moment, changes: changes})
	}
	grows := slices.ContainsFunc(changes, func(c change) bool { return c.added() && c.Table != "app_mail" }) // a notice is no record
	switch {
	case slices.ContainsFunc(at.steps, control.destroys),
		slices.ContainsFunc(o.Changes, change.removed) && !grows,
		p.role == starter.RoleOwner && at.last().Fields > 0 && len(o.Typed) == 0 && !grows && len(secretsIn(asJSON(changes))) == 0, // a setting
		len(changes) == 0 && len(o.Cookies)+len(asJSON(o.Storage)) < len(o.CookiesBefore)+len(asJSON(o.Was.Storage)),
		p.isStaff() && slices.ContainsFunc(changes, func(c change) bool { return op.changesStanding(p, c) }):
		return true
	}
	for _, c := range changes {
		if c.added() {
			op.writing.creators[c.row()] = p
		}
		for _, word := range secretsIn(asJSON(c.After)) {
			op.kept[word] = true
		}
	}
	for _, other := range op.w.people {
		other.upToDate = other.upToDate && other != p && len(changes) == 0
	}
	if grows || len(changes) == 0 || p.role == starter.RoleMember {
		op.kept[p.role+op.w.routeOf(at.address)] = true
		for i := range at.steps {
			op.kept[p.role+op.idOf(place{address: at.address, steps: at.steps[:i+1]})] = true
		}
	}
	return false
}

// changesStanding reports whether a change may give someone else another role, or take theirs.
func (op *operator) changesStanding(p *person, c change) bool {
	return grantsRole.MatchString(c.Table+" "+strings.Join(c.columns(), " ")) &&
		slices.ContainsFunc(op.w.people, func(other *person) bool { return other != p && (holds(c.Before, other) || holds(c.After, other)) })
}

// trySearch reports a search box above a list that stays the same for nonsense, and for one of its own words.
func (op *operator) trySearch(ctx context.Context, p *person, at place) {
	if !slices.ContainsFunc(op.reading.searches, func(old place) bool { return op.idOf(old) == op.idOf(at) }) {
		op.reading.searches = append(op.reading.searches, at)
	}
	first := op.w.act(ctx, p, at, arguments{"query": nonsense})
	if faults := crashes(first.sight); len(faults) > 0 {
		op.w.serverLog()
		if faults := crashes(op.w.act(ctx, p, at, arguments{"query": nonsense, "patient": true}).sight); len(faults) > 0 {
			plain := fmt.Sprintf("Searching on the page %s ends in an error.", op.w.routeOf(at.address))
			op.w.report(ctx, p, at, problem{key: op.idOf(at), crash: true, plain: plain, detail: describe(faults)})
		}
		return
	}
	if !ignores(first, nonsense, at.address) {
		op.w.worked[op.idOf(at)] = !first.Missing
		return
	}
	word := listedWord(first.Below, op.w.rows(ctx), op.w.hasDatabase)
	for _, query := range []string{nonsense, word} {
		if word == "" || !ignores(op.w.act(ctx, p, at, arguments{"query": query, "patient": true}), query, at.address) {
			op.w.worked[op.idOf(at)] = word != ""
			return
		}
	}
	op.w.report(ctx, p, at, problem{
		key: op.idOf(at), soft: true, plain: fmt.Sprintf("The search on the page %s ignores what is typed.", op.w.routeOf(at.address)),
		detail: fmt.Sprintf("The page listed the same for %q as for %q, and as with no search.", nonsense, word),
	})
}

// listedWord is a word of a record that stands below the box, or empty if there is no sign of a list.
func listedWord(below, rows string, hasDatabase bool) string {
	if typed := secretsIn(below); len(typed) > 0 {
		return typed[0]
	}
	lines := gained("", below)
	for _, line := range lines {
		if word := searchable.FindString(line); word != "" &&
			(strings.Contains(rows, asJSON(line)) || !hasDatabase && len(lines) >= minListLines) {
			return word
		}
	}
	return ""
}

// ignores allows the page one new line, which repeats the query.
func ignores(o outcome, query, address string) bool {
	if o.Missing || o.Trouble != "" || o.Unsettled || o.Handed || o.refused() || pathOf(o.Path) != pathOf(address) {
		return false
	}
	news, lost := o.news(), gained(o.Text, o.Was.Text)
	if len(news) == 0 {
		return len(lost) == 0 && (o.Looks == o.Was.Looks || o.Path != address)
	}
	return len(news) == 1 && len(lost) == 0 && strings.Contains(news[0], query) && !reportsRefusal.MatchString(news[0]) &&
		!slices.Contains(gained("", o.Was.Text), news[0])
}

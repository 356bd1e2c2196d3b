package taint

import (
	"regexp"
	"slices"
	"strings"

	"github.com/eveable/eveable/tools/securityreview/rule"
)

// ownership is the rule that a query reaches only the rows of whoever asks.
type ownership struct {
	judge *judge
	app   *app
	gate  gate

	public []*entry // the pages that are meant for everyone
}

var (
	ownerColumn = regexp.MustCompile(`(?i)(^|[^a-z])(((clerk_?)?user|owner|author|creator|customer|account|member|profile|seller|` +
		`sender|recipient|` +
		`tenant|org|organi[sz]ation|team|workspace)_?id|owner|created_?by(_?id)?|(user|owner)_?email)\b`)
	idColumn = regexp.MustCompile(`\b_?id\b|[a-z](Id|_id)\b`)
	// Whoever knows such a value was given it.
	capability = regexp.MustCompile(`(?i)token|secret|hash\b|` +
		`(invite|share|reset|verification|confirmation|access)_?(code|id|key|slug)|api_?key`)
	published = regexp.MustCompile(`(?i)publi(c|shed)|visib|approved|listed|shared`)
	recovery  = regexp.MustCompile(`(?i)(reset|verification|verify)\w*(token|code|expir)|otp`)
	tally     = regexp.MustCompile(`\b(increment|decrement|inc)\b|(?i)\bset\s+\w+\s*=\s*\w+\s*[+-]`)
	counter   = regexp.MustCompile(`(?i)\b(views?|clicks|likes|hits|visits|downloads|(view|click|like)_?count)\b`)

	// What people write for everyone to read, even though it has an author.
	publicTables = setOf(`post article blog blogpost comment review product listing category tag event recipe job page story question answer
		thread topic reply course menu menuitem testimonial faq plan like vote poll profile guestbook guestbookentry leaderboard
		score property room venue hotel restaurant store shop location service dish book movie brand`)
	privateTables = setOf(`order invoice note message todo task document payment subscription booking appointment address expense
		transaction customer project file notification conversation cart ticket journalentry user account`)
	accountTables = setOf("user account session verification verificationtoken")
)

// owned reports whether a table's rows belong to someone, themselves or through a parent, and whether a schema says so.
func (a *app) owned(table string) (owned, known bool) {
	columns, known := a.tables[table]
	if table == "user" || ownerColumn.MatchString(strings.Join(columns, " ")) {
		return true, known
	}
	return slices.ContainsFunc(columns, func(column string) bool {
		parent, refers := strings.CutSuffix(strings.ToLower(strings.ReplaceAll(column, "_", "")), "id")
		return refers && !publicTables[parent] && ownerColumn.MatchString(strings.Join(a.tables[parent], " "))
	}), known
}

// checkOwnership judges an entry's queries once it has run, since a row is often read first and its owner compared after.
func (o *ownership) checkOwnership(e *entry) {
	if !o.app.accounts || e.kind == entryNone || e.kind == entryMiddleware {
		return
	}
	asked := e.asked
	if o.gate.covers(e) {
		if o.gate.checked {
			return
		}
		asked = asked || o.gate.asked
	}
	for _, q := range e.queries {
		if q.seeding {
			continue
		} else if q.isScoped() {
			asked = true
			continue
		}
		checked := q.checked || q.verb == reads && q.until == 0 && e.checked
		if checked || q.policed && (asked || o.app.policies || q.verb == reads || q.verb == creates) || q.table == "" ||
			!o.exposes(e, q, asked) || e.proves(q) || o.showsEveryone(e, q) {
			continue
		}
		action := map[verb]string{reads: "reads", creates: "creates", changes: "changes", deletes: "deletes"}[q.verb]
		issue := e.name + " in " + e.file + " " + action + ` rows of "` + q.table + `" `
		if asked {
			issue += "for any signed-in user, without checking that they are that user's."
		} else {
			issue += "without checking who asks."
		}
		o.judge.report(rule.Authorization, q.place, mark{}, strings.ReplaceAll(issue, "%s", ""))
	}
}

// showsEveryone reports whether a public page shows that table. That a row exists is then no secret. What it holds is none
// either if it is the very same read, and the page does not check who asks.
func (o *ownership) showsEveryone(e *entry, q *query) bool {
	return q.verb == reads && !privateTables[tableKey(q.table)] && slices.ContainsFunc(o.public, func(page *entry) bool {
		return slices.ContainsFunc(page.queries, func(shown *query) bool {
			same := shown.place == q.place && shown.filter.text == q.filter.text && !page.checked && !shown.checked
			return shown.table == q.table && !shown.isScoped() && (same || e.columnsUsed(q) == nil)
		})
	})
}

func (q *query) isScoped() bool { return q.filter.user && q.verb != creates || q.byCapability() }

func (q *query) precedes(later *query) bool {
	return q.index < later.index && (q.until == 0 || later.index < q.until)
}

func (q *query) sharesInput(other *query) bool {
	return slices.ContainsFunc(q.filter.marks, func(m mark) bool {
		return m.input && slices.ContainsFunc(other.filter.marks, func(known mark) bool { return known.path == m.path })
	})
}

// proves reports whether a query that is tied to the user has shown that q's rows are theirs:
// by the same id, or by a field of the row that the id names, such as its parent.
func (e *entry) proves(q *query) bool {
	for _, scoped := range e.queries {
		if !scoped.isScoped() || !scoped.precedes(q) && (q.verb != reads || !q.precedes(scoped)) {
			continue
		}
		if scoped.sharesInput(q) || slices.ContainsFunc(e.queries, func(read *query) bool {
			return slices.ContainsFunc(scoped.filter.marks, func(m mark) bool { return m.within(read.result.marks[0].path) }) &&
				read.sharesInput(q)
		}) {
			return true
		}
	}
	return false
}

// leave ends one way through a handler, such as one HTTP method. What was checked on it does not hold for the rest.
func (e *entry) leave(firstQuery int, wasChecked bool) {
	for _, q := range e.queries {
		if q.until == 0 {
			q.checked = q.checked || q.verb == reads && e.checked
			if q.index >= firstQuery {
				q.until = len(e.queries)
			}
		}
	}
	e.checked = wasChecked
}

// byCapability reports whether the rows are picked by something that only their holder knows, such as a token or a cart's cookie.
func (q *query) byCapability() bool {
	fromCookie := slices.ContainsFunc(q.filter.marks, func(m mark) bool { return m.input && strings.Contains(m.path, "cookies") })
	return q.filter.hasInput() && capability.MatchString(q.filter.text) || fromCookie && !ownerColumn.MatchString(q.filter.text)
}

// exposes reports whether a query that is not tied to the user reaches what is someone else's.
func (o *ownership) exposes(e *entry, q *query, asked bool) bool {
	table := tableKey(q.table)
	owned, known := o.app.owned(table)
	byOwner := ownerColumn.MatchString(q.filter.text)
	owned = owned || byOwner
	picked := q.filter.hasInput()
	byID := picked && idColumn.MatchString(q.filter.text)
	unfiltered := strings.TrimSpace(q.filter.text) == "" && len(q.filter.marks) == 0

	switch q.verb {
	case creates:
		return !accountTables[table] && forgesOwner(q, asked)
	case changes, deletes:
		if q.verb == changes && (counter.MatchString(q.data.flat().text) || issuesToken(q.data)) ||
			accountTables[table] && table != "user" && !byID {
			return false
		}
		if publicTables[table] && tally.MatchString(q.data.flat().text) && (asked || !q.data.flat().hasInput()) {
			return false // such as a product's stock
		}
		if known && !owned {
			// Nobody in particular owns the row, but a stranger should still not remove or rewrite it.
			return !asked && byID && (q.verb == deletes || q.data.flat().hasInput())
		}
		if !owned && !byID && !privateTables[table] {
			return false
		}
		return picked || unfiltered
	case reads:
		switch {
		case q.counts || publicTables[table] || published.MatchString(q.filter.text) || known && !owned || !e.reveals(q):
			return false
		case e.kind == entryPage:
			// A layout or the middleware may guard a page, but neither knows whose row an id names.
			// A public page asks who is there only to greet them, or to show their own vote.
			asked = asked && !slices.Contains(o.public, e)
			return byID && (owned && asked || privateTables[table]) && table != "user" && !strings.Contains(e.file, "admin")
		case accountTables[table]:
			return byID && !asked || unfiltered && !asked
		case owned || privateTables[table]:
			return byID || unfiltered || picked && !asked && known
		}
		return byID && asked
	}
	return false
}

// forgesOwner reports whether the request says whose a new row is.
func forgesOwner(q *query, asked bool) bool {
	if q.data.object == nil {
		return !asked && q.filter.hasInput() && ownerColumn.MatchString(q.data.text)
	}
	if q.data.flat().user {
		return false
	}
	return slices.ContainsFunc(q.data.object.keys(), func(key string) bool {
		return ownerColumn.MatchString(key) && q.data.get(key).hasInput() && (!asked || strings.Contains(strings.ToLower(key), "user") ||
			strings.HasPrefix(key, "owner") || strings.HasPrefix(key, "author"))
	})
}

// issuesToken reports whether all that is written is a token for a reset or a verification, which anyone may ask for.
func issuesToken(data *value) bool {
	return data.fieldCount() > 0 && !data.flat().hasInput() &&
		!slices.ContainsFunc(data.object.keys(), func(key string) bool { return !recovery.MatchString(key) })
}

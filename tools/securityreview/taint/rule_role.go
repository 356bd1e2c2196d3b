package taint

import (
	"regexp"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/syntax"
	"github.com/eveable/eveable/tools/securityreview/rule"
)

// guardsPath is the module of the starter's feature "roles".
const guardsPath = "lib/roles.ts"

var (
	roleColumn   = regexp.MustCompile(`(?i)^(roles?|is_?(admin|staff)|admin)$`)
	claimedRole  = regexp.MustCompile(`(?i)(cookies|headers)\b.*\.(x-)?(user[-_]?)?role(\.value)?$`)
	rankNames    = regexp.MustCompile(`(?i)^(admin|owner|staff|moderator|manager)$`)
	peopleTables = setOf("user authuser")
)

// roleInRequest refuses to believe a cookie or a header that says what its sender is.
var roleInRequest = check{
	comparison: func(j *judge, node *syntax.Node, left, right *value) {
		for _, sides := range [][2]*value{{left, right}, {right, left}} {
			claim, sent := sides[0].input(riskSQL)
			if sent && !j.now.frame.client && claimedRole.MatchString(claim.path) && sides[1].exact && rankNames.MatchString(sides[1].text) {
				j.report(rule.RoleFromInput, j.now.here(node), claim, "%s is believed when it names a role.")
			}
		}
	},
}

// guardCall knows the starter's guards. It is nil for any other call.
// A role that anyone may take shows who asks, and gives no right to others' rows.
func (s *sessions) guardCall(j *judge, c *call) *value {
	if s.app.openRoles == nil || len(c.callee.closures) != 1 || c.callee.closures[0].module.file.Path != guardsPath {
		return nil
	}
	var wanted *value
	switch c.callee.closures[0].node.Text {
	case "requireRole":
		wanted = c.arg(0).flat()
	case "hasRole":
		wanted = c.arg(1).flat()
	case "grantRole": // It is a guard too, but the app's own rows need one that the review can see.
		j.refuseInput(rule.RoleFromInput, c.node, mix(c.arg(1), c.arg(2)).flat(), riskSQL, "%s chooses which role is given, or by whom.")
		s.now.entry.asked = true
		return s.now.unknown()
	case "chooseRole": // It refuses all but the open roles.
		s.now.entry.asked = true
		return s.now.unknown()
	default:
		return nil
	}
	j.refuseInput(rule.RoleFromInput, c.node, wanted, riskSQL, "%s chooses which role the guard asks for.")
	isOpen := func(role string) bool { return slices.Contains(s.app.openRoles, role) }
	if !wanted.hasInput() && !slices.ContainsFunc(strings.Fields(wanted.text), isOpen) {
		s.now.entry.checked = true
	}
	return s.now.session()
}

// checkRoles reports an account's role that is written from the request by someone whose right was not checked.
func (o *ownership) checkRoles(e *entry) {
	if !o.app.accounts || e.kind == entryNone || o.gate.covers(e) && o.gate.checked {
		return
	}
	for _, q := range e.queries {
		table := tableKey(q.table)
		if q.checked || q.verb != changes && q.verb != creates || !peopleTables[table] {
			continue
		}
		var written []*value
		if q.data.object != nil {
			for _, key := range q.data.object.keys() {
				if roleColumn.MatchString(key) {
					written = append(written, q.data.get(key).flat())
				}
			}
		}
		hasColumn := o.app.openRoles != nil || slices.ContainsFunc(o.app.tables[table], roleColumn.MatchString)
		if hasColumn && q.data.object == nil && q.data.schema == nil && q.data.isRisky(riskSQL) {
			written = append(written, q.data) // whatever fields the request has
		}
		for _, role := range written {
			// Elsewhere a fixed list may be the roles that are open. With the starter's roles, chooseRole is the way.
			if index := slices.IndexFunc(role.marks, func(m mark) bool {
				return m.input && (m.risks&riskSQL != 0 || o.app.openRoles != nil)
			}); index >= 0 {
				o.judge.report(rule.RoleFromInput, q.place, role.marks[index], "%s sets an account's role, for anyone who asks.")
			}
		}
	}
}

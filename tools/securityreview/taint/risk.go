package taint

import (
	"slices"
	"strings"

	"github.com/eveable/eveable/tools/securityreview/syntax"
)

// risk is a set of harms that a piece of text could still do.
type risk uint16

const (
	riskHTML risk = 1 << iota
	riskCode
	riskSQL
	riskShell
	riskFetch
	riskPath
	riskOrigin      // as a CORS origin
	riskAbsolute    // as a redirect: it need not start with a slash
	riskDoubleSlash // as a redirect: it may start with two
	// riskSpliced is not a harm that text starts with. It is set where text is joined into SQL as a value.
	riskSpliced

	riskRedirect = riskAbsolute | riskDoubleSlash
	riskURL      = riskFetch | riskRedirect
	riskAny      = riskSpliced - 1
	riskBrowser  = riskHTML | riskCode | riskRedirect
)

// Bounds on what one value remembers.
const (
	maxMarks     = 24
	maxFacts     = 64
	maxPathBytes = 200
)

// mark says that a value holds text from somewhere that the app does not control.
type mark struct {
	// path names the text, as in request.body.url. A check on one path also holds for the paths below it.
	path  string
	risks risk
	// input is set for a request's own text. Without it the text is only of unknown origin, such as a stored row.
	input bool
	// guess is the function whose parameter this is, when no caller of it was known.
	guess *syntax.Node
}

func (m mark) below(name string) mark {
	if len(m.path) < maxPathBytes {
		m.path += "." + name
	}
	return m
}

func (m mark) within(path string) bool {
	return strings.HasPrefix(m.path, path) && (len(m.path) == len(path) || m.path[len(path)] == '.')
}

// weight orders marks by how much it matters to keep them.
func (m mark) weight() int {
	switch {
	case m.input && m.risks != 0:
		return 3
	case m.input:
		return 2
	case m.risks != 0:
		return 1
	}
	return 0
}

func joinMarks(a, b []mark) []mark {
	if len(a) == 0 {
		return b
	}
	joined := slices.Clip(a)
	for _, m := range b {
		if !slices.Contains(joined, m) {
			joined = append(joined, m)
		}
	}
	if len(joined) <= maxMarks {
		return joined
	}
	// The lightest marks fold into the last one kept, so that no risk is forgotten.
	slices.SortStableFunc(joined, func(x, y mark) int { return y.weight() - x.weight() })
	last := &joined[maxMarks-1]
	for _, m := range joined[maxMarks:] {
		if m.input == last.input && m.risks != 0 {
			last.path, last.risks = "several", last.risks|m.risks
		}
	}
	return joined[:maxMarks]
}

// fact says that a check has ruled some risks out for the text at a path.
type fact struct {
	path   string
	clears risk
}

// facts is never changed in place, so branches can share it.
type facts []fact

func (f facts) cleared(m mark) risk {
	var clears risk
	for _, known := range f {
		if m.within(known.path) {
			clears |= known.clears
		}
	}
	return clears
}

// and is what holds when both hold.
func (f facts) and(other facts) facts {
	both := slices.Clip(f)
	for _, known := range other {
		if known.clears&^both.cleared(mark{path: known.path}) != 0 {
			both = append(both, known)
		}
	}
	return both[max(0, len(both)-maxFacts):]
}

// or is what holds when either holds.
func (f facts) or(other facts) facts {
	if len(f) == len(other) && (len(f) == 0 || &f[0] == &other[0]) {
		return f
	}
	var common facts
	for _, known := range slices.Concat(f, other) {
		at := mark{path: known.path}
		common = common.and(facts{{known.path, f.cleared(at) & other.cleared(at)}})
	}
	return common
}

// ruleOut is the fact that v's text can no longer do the given harms.
func ruleOut(v *value, risks risk) facts {
	var known facts
	for _, m := range v.marks {
		known = append(known, fact{m.path, risks})
	}
	return known
}

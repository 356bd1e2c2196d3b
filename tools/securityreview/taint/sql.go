package taint

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/eveable/eveable/tools/securityreview/rule"
	"github.com/eveable/eveable/tools/securityreview/syntax"
)

var (
	sqlVerb  = regexp.MustCompile(`(?is)^[\s(]*(?:(select)\b.*?\bfrom|(insert)\b.*?\binto|(update)|(delete)\s+from)\s+(?:["\x60]?\w+["\x60]?\.)?["\x60]?(\w+)`)
	sqlCount = regexp.MustCompile(`(?i)^\s*select\s+count\([^)]*\)[^,]*\bfrom`)
	sqlWhere = regexp.MustCompile(`(?is)\bwhere\b.*`)
	numbered = regexp.MustCompile(`[$?](\d+)`)
)

// sqlQuery reads a statement's verb, table and filter. It is nil for text that is not a query.
func (a *analysis) sqlQuery(node *syntax.Node, statement *value, parameters []*value) *value {
	text := statement.text
	for name, columns := range TablesIn(text) {
		a.defineTable(name, columns)
	}
	match := sqlVerb.FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	q := a.begin(node, verb(slices.IndexFunc(match[1:], func(word string) bool { return word != "" })+1), match[5])
	where := sqlWhere.FindString(text)
	q.filter = statement.data().with(func(v *value) { v.text = where })
	q.counts = sqlCount.MatchString(text)
	q.data = &value{text: strings.TrimSuffix(text, where)}
	if q.verb == changes && where != "" {
		q.written = strings.Count(q.data.text, "?")
		for i, number := range numbered.FindAllStringSubmatch(where, -1) {
			if n, err := strconv.Atoi(number[1]); err == nil && (i == 0 || n <= q.written) {
				q.written = max(0, n-1)
			}
		}
	}
	q.bind(parameters)
	return a.rows(q)
}

// bind gives a statement its parameters. A user's id among the values that it writes does not pick the rows.
func (q *query) bind(parameters []*value) {
	if len(parameters) > 0 && parameters[0].items() != nil {
		parameters = parameters[0].items()
	}
	if len(parameters) > q.written {
		parameters = parameters[q.written:]
	}
	q.narrow(mix(parameters...).data())
}

// tagged evaluates tag`text`. A tag gets the values apart from the text, so an SQL tag binds them as parameters.
func (a *analysis) tagged(node *syntax.Node) *value {
	tag := a.eval(node.Kids[0])
	pieces := a.evalAll(node.Kids[1].Kids)
	if tag.api == "String.raw" || strings.Contains(tag.api, "dedent") {
		return a.concat(node, pieces...)
	}
	if len(tag.closures) > 0 && tag.api == "" && !strings.Contains(rule.Words(node.Kids[0].Name()), "_SQL_") {
		args := []*value{listOf(trusted)}
		for i := 1; i < len(pieces); i += 2 {
			args = append(args, pieces[i])
		}
		return a.invoke(tag, nil, args...)
	}
	all := mix(pieces...).without(riskAny)
	var text strings.Builder
	var parameters []*value
	for i, piece := range pieces {
		if i%2 == 0 {
			text.WriteString(piece.text)
		} else {
			text.WriteString(piece.flat().text + " ? ") // a fragment has text of its own
			parameters = append(parameters, piece.flat().without(riskAny))
		}
	}
	if rows := a.sqlQuery(node, literal(text.String()), parameters); rows != nil {
		return rows
	}
	all.secret = ""
	return all
}

package taint

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/secrets"
	"github.com/eveable/eveable/internal/syntax"
)

// Bookings, seats and ratings cannot work without reading other people's rows. So a read is judged by what becomes of
// its rows: it does no harm if they are only counted, or if the columns that are used say nothing of a person.

var (
	schedule = regexp.MustCompile(`^(_(STARTS?|ENDS?|BEGINS?|DUE|DATE|DAY|TIME|HOUR|MINUTES?|DURATION|SLOT|SEAT|CHECK_?(IN|` +
		`OUT))(_(AT|ON|ID|NUMBER))?)+_$`)
	aggregate = regexp.MustCompile(`(?i)^(coalesce\()?(count|avg|sum)\([^()]*\)(, *0\))?(::\w+)?( as \w+)?$`)
	money     = regexp.MustCompile(`(?i)\(.*(total|amount|price|cents|cost|paid|revenue|salary|balance).*\)`)
	primaryID = regexp.MustCompile(`\b_?id\b`)
	// Staff keep these so that others can book them.
	availability = regexp.MustCompile(`(work|open)(ing)?hour|availab|(days?|time)off|slot$`)
	// These lead from a query's result to one of its rows.
	toRow = regexp.MustCompile(`^(\.(\d+|rows)\b|\.\*)*`)
)

// use notes the stored text in values that are handed to a page, a response, or code that is not followed.
func (e *entry) use(values ...*value) {
	if len(e.queries) == 0 {
		return
	}
	for _, v := range values {
		for _, m := range cmp.Or(v, trusted).flat().marks {
			if e.used == nil {
				e.used = map[string]bool{}
			}
			e.used[m.path] = true
		}
	}
}

// useColumn notes a row's column as soon as it is read, since even a comparison can show what it holds.
func (e *entry) useColumn(node *syntax.Node, v *value) {
	if node.Kind == syntax.Ident || v.object != nil || len(e.queries) == 0 {
		return
	}
	e.use(&value{marks: slices.DeleteFunc(slices.Clone(v.marks), func(m mark) bool { return columnOf(m.path) == "" })})
}

// columnOf is "title" for the path ?7.0.title.slice, and empty for that of a whole row.
func columnOf(path string) string {
	below := path[strings.IndexByte(path+".", '.'):]
	column, _, _ := strings.Cut(strings.TrimPrefix(toRow.ReplaceAllString(below, ""), "."), ".")
	return column
}

// reveals reports whether a read tells anything of the people whose rows it finds.
func (e *entry) reveals(q *query) bool {
	root := q.result.marks[0].path
	// A row that is asked for by its own id is someone's in particular, and finding it often unlocks a file or a payment.
	if primaryID.MatchString(q.filter.text) || !q.followed || e.used[several] || slices.ContainsFunc(e.queries, func(other *query) bool {
		return slices.ContainsFunc(mix(other.filter, other.data).marks, func(m mark) bool { return m.within(root) })
	}) {
		return true
	}
	columns := e.columnsUsed(q)
	if columns == nil {
		return false
	} else if q.columns != nil {
		columns = slices.Clone(q.columns)
	}
	// Of one person's rows, even the times are personal.
	if ownerColumn.MatchString(q.filter.text) && !availability.MatchString(tableKey(q.table)) {
		return true
	}
	columns = slices.DeleteFunc(columns, func(column string) bool { return column == "id" })
	return len(columns) == 0 || slices.ContainsFunc(columns, func(column string) bool {
		return !schedule.MatchString(secrets.Words(column)) && (!aggregate.MatchString(column) || money.MatchString(column))
	})
}

// columnsUsed has an empty name for a whole row.
func (e *entry) columnsUsed(q *query) (columns []string) {
	for path := range e.used {
		if (mark{path: path}).within(q.result.marks[0].path) {
			columns = append(columns, columnOf(path))
		}
	}
	return columns
}

// selected names what Drizzle's select({ … }) or Prisma's select: { … } asks for. It is nil for every column.
func selected(fields *value) (columns []string) {
	if fields == nil || fields.object == nil || fields.object.rest != nil || len(fields.marks) > 0 {
		return nil
	}
	for key, field := range fields.object.fields {
		if field.is("true") {
			columns = append(columns, key)
		} else {
			columns = append(columns, columnText(field))
		}
	}
	return columns
}

// columnText writes a selected column or expression as SQL would.
func columnText(field *value) string {
	text := strings.TrimSpace(field.text)
	if function, isSQL := strings.CutPrefix(field.api, "drizzle-orm."); isSQL {
		return function + "(" + text + ")"
	}
	return text
}

// listedColumns reads a list of columns as SQL or PostgREST has it.
func listedColumns(list string) (columns []string) {
	for column := range strings.SplitSeq(list, ",") {
		columns = append(columns, strings.Trim(column, " \t\n\""))
	}
	return columns
}

package taint

import (
	"regexp"
	"slices"
	"strings"

	"github.com/eveable/eveable/tools/securityreview/rule"
	"github.com/eveable/eveable/tools/securityreview/syntax"
)

type verb uint8

const (
	reads verb = iota + 1
	creates
	changes
	deletes
)

// query is one use of the database, in Drizzle, Prisma, Mongoose, Kysely, Knex, a PostgREST client or plain SQL.
type query struct {
	place
	verb    verb
	table   string
	filter  *value // everything that picks the rows
	data    *value // what is written
	checked bool   // the requester's right had been checked by then
	counts  bool   // only a total is read
	result  *value
	// index is its place among the entry's queries. Those from until on, if that is set, run only when it did not.
	index, until int
}

// adminClient starts the name of a client that was given a secret key, so that no row-level policy holds it back.
const adminClient = "admin:"

var (
	verbs = func() map[string]verb {
		all := map[string]verb{}
		for verb, names := range map[verb]string{
			reads:   "findUnique findUniqueOrThrow findFirst findFirstOrThrow findMany findOne findById findByPk findAll find select selectFrom",
			creates: "create createMany insert insertInto insertOne",
			changes: "update updateMany updateOne upsert updateTable findByIdAndUpdate findOneAndUpdate",
			deletes: "delete del deleteMany deleteOne deleteFrom destroy findByIdAndDelete findOneAndDelete",
		} {
			for name := range setOf(names) {
				all[name] = verb
			}
		}
		return all
	}()
	filters      = setOf("where andWhere whereIn eq in match filter innerJoin leftJoin")
	runners      = setOf("get all run bind execute")
	sqlVerb      = regexp.MustCompile(`(?is)^[\s(]*(?:(select)\b.*?\bfrom|(insert)\b.*?\binto|(update)|(delete)\s+from)\s+(?:["\x60]?\w+["\x60]?\.)?["\x60]?(\w+)`)
	sqlCount     = regexp.MustCompile(`(?i)^\s*select\s+count\([^)]*\)[^,]*\bfrom`)
	sqlWhere     = regexp.MustCompile(`(?is)\bwhere\b.*`)
	dataFunction = regexp.MustCompile(`^(update|delete|remove|get|find)([A-Z][a-z]+)(ById)?$`)
	tableMaker   = regexp.MustCompile(`^(pg|sqlite|mysql|create)Table$`)
	clientName   = regexp.MustCompile(`(?i)^(db|database|prisma|tx|trx|client|query|get(Db|Prisma|Database))$`)
	postgREST    = regexp.MustCompile(`(?i)admin|service|insforge`)
)

func (a *analysis) begin(node *syntax.Node, verb verb, table string) *query {
	q := &query{place: a.here(node), verb: verb, table: table, filter: trusted, data: trusted, checked: a.entry.checked,
		result: a.unknown(), index: len(a.entry.queries)}
	if a.entry.inSession == 0 && !a.frame.client {
		a.entry.queries = append(a.entry.queries, q)
	}
	return q
}

// rows is a query's result, on which the chain may go on.
func (a *analysis) rows(q *query) *value {
	result := &value{marks: q.result.marks, query: q}
	// A row that was found by the user's id, or by a session's token, speaks for the user.
	result.user = q.filter.user || q.verb == reads && tableKey(q.table) == "session" && q.filter.hasInput()
	a.entry.asked = a.entry.asked || result.user
	return result
}

func (q *query) narrow(values ...*value) { q.filter = mix(append(values, q.filter)...) }

// queryCall starts a query or goes on with one. It is nil for any other call.
func (a *analysis) queryCall(c *call) *value {
	if strings.HasPrefix(c.callee.api, "drizzle-orm.") {
		return mix(c.args...).without(riskAny).with(func(v *value) { v.api = c.callee.api }) // eq, and, inArray
	}
	if tableMaker.MatchString(c.name) && c.arg(0).exact {
		columns := c.arg(1)
		if len(columns.closures) > 0 {
			columns = a.callBack(columns, a.unknown())
		}
		if columns.object != nil {
			a.defineTable(c.arg(0).text, columns.object.keys())
		}
		return &value{table: c.arg(0).text, truth: truthy}
	}
	if c.receiver != nil && c.receiver.query != nil {
		return a.chain(c, c.receiver.query)
	}
	if text := statement(c); text.query != nil {
		return a.rows(text.query)
	} else if (maybeSQL[c.name] || rawSQL[c.name]) && text.shape == shapeText {
		return a.sqlQuery(c.node, text.text, mix(c.args...))
	}
	if match := dataFunction.FindStringSubmatch(c.name); match != nil && syntax.IsLocal(c.callee.api) && len(c.args) > 0 &&
		(c.receiver == nil || c.onDatabase()) {
		// The function is the app's own but is not in the tree, so its name is all there is to go by.
		q := a.begin(c.node, map[string]verb{"update": changes, "delete": deletes, "remove": deletes, "get": reads, "find": reads}[match[1]], match[2])
		q.narrow(append([]*value{literal("id")}, c.args...)...)
		return a.rows(q)
	}
	if c.receiver == nil {
		return nil
	}
	if c.name == "from" && c.arg(0).exact && postgREST.MatchString(c.callee.api+c.holder()) && c.holder() != "storage" {
		return a.rows(a.begin(c.node, 0, c.arg(0).text))
	}
	if verb := verbs[c.name]; verb != 0 {
		return a.startQuery(c, verb)
	}
	return nil
}

func (a *analysis) startQuery(c *call, verb verb) *value {
	holder, first := c.holder(), c.arg(0)
	owner := c.node.Kids[0].Kids
	if len(owner) == 0 {
		return nil
	}
	switch model := owner[0]; {
	case model.Kind == syntax.Member && clientName.MatchString(model.Kids[0].Name()) && c.receiver.object == nil:
		q := a.begin(c.node, verb, holder) // db.note.update({ where, data })
		q.data = either(first.get("data"), either(first.get("update"), trusted))
		if where := first.get("where"); where != nil {
			a.filterBy(q, where)
		} else if verb != creates && first.object == nil && first != undefined {
			q.narrow(first, literal("id"))
		} else if verb != creates && first.get("id") != nil {
			q.narrow(first)
		}
		return a.rows(q)
	case clientName.MatchString(holder) || first.table != "":
		q := a.begin(c.node, verb, "") // db.delete(notes).where()
		if c.name != "select" {
			q.table = tableName(c)
		}
		q.counts = first.object != nil && len(first.object.fields) == 1 && first.element().api == "drizzle-orm.count"
		return a.rows(q)
	case verb == deletes && c.receiver.object != nil && privateTables[tableKey(holder)]:
		q := a.begin(c.node, verb, holder) // a Map that stands for a table
		q.narrow(first, literal("id"))
		return nil
	case model.Kind == syntax.Call && (holder == "collection" || databaseName.MatchString(holder)) && len(model.Kids) > 1:
		holder = model.Kids[1].Text
	case model.Kind != syntax.Ident || !strings.HasPrefix(c.receiver.api, "mongoose") && !(syntax.IsLocal(c.receiver.api) && holder[0] < 'a'):
		return nil
	}
	q := a.begin(c.node, verb, holder) // Note.findById(id)
	if verb == creates {
		q.data = first
	} else if q.narrow(first); strings.Contains(c.name, "By") {
		q.narrow(literal("id"))
	}
	return a.rows(q)
}

// recordsCall knows the starter's InsForge client, records("notes"), whose queries go out as requests.
func (a *analysis) recordsCall(c *call, result *value) *value {
	if c.name == "records" && c.arg(0).exact && result.object != nil {
		return result.with(func(v *value) { v.table = c.arg(0).text })
	}
	verb := map[string]verb{"list": reads, "create": creates, "update": changes, "remove": deletes}[c.name]
	if verb == 0 || c.receiver == nil || c.receiver.table == "" {
		return result
	}
	q := a.begin(c.node, verb, c.receiver.table)
	switch q.data = c.arg(max(0, len(c.args)-1)); verb {
	case reads:
		q.narrow(either(c.arg(0).get("where"), trusted))
	case changes, deletes:
		q.narrow(c.arg(0))
	default:
	}
	return a.rows(q)
}

func tableName(c *call) string {
	if len(c.args) == 0 {
		return ""
	}
	return either(c.args[0].table, c.node.Kids[1].Name())
}

// filterBy also follows Drizzle's where: (table, { eq }) => eq(table.id, id).
func (a *analysis) filterBy(q *query, where *value) {
	if len(where.closures) > 0 {
		where = a.callBack(where, &value{table: q.table}, &value{api: "drizzle-orm"})
	}
	q.narrow(where)
}

func (a *analysis) chain(c *call, q *query) *value {
	switch {
	case c.name == "from":
		q.table = tableName(c)
	case filters[c.name] && len(c.arg(0).closures) == 0, runners[c.name]:
		q.narrow(c.args...)
	case c.name == "set" || c.name == "values":
		q.data = c.arg(0)
	case verbs[c.name] != 0 && q.verb == 0:
		q.verb, q.data = verbs[c.name], c.arg(0)
	case iterators[c.name] || pickers[c.name] || keepers[c.name] || c.name == "then":
		return nil
	}
	return a.rows(q)
}

func (a *analysis) sqlQuery(node *syntax.Node, text string, parameters *value) *value {
	for name, columns := range TablesIn(text) {
		a.defineTable(name, columns)
	}
	match := sqlVerb.FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	q := a.begin(node, verb(slices.IndexFunc(match[1:], func(word string) bool { return word != "" })+1), match[5])
	q.filter = parameters.data().with(func(v *value) { v.text = sqlWhere.FindString(text) })
	q.counts = sqlCount.MatchString(text)
	q.data = &value{text: strings.TrimSuffix(text, q.filter.text)}
	return a.rows(q)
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
	if rows := a.sqlQuery(node, all.text, all); rows != nil {
		return rows
	}
	all.secret = ""
	return all
}

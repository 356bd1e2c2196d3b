package taint

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/syntax"
	"github.com/eveable/eveable/starter/feature"
)

// database turns calls into the queries of the running entry.
type database struct {
	now     *cursor
	calls   callbacks
	app     *app
	clients []feature.TableClient
}

type verb uint8

const (
	reads verb = iota + 1
	creates
	changes
	deletes
)

// query is one use of the database, in Drizzle, Prisma, Mongoose, Kysely, Knex, Firestore, a PostgREST client or plain SQL.
type query struct {
	place
	entry    *entry
	written  int // how many of a statement's parameters stand before its filter
	verb     verb
	table    string
	filter   *value // everything that picks the rows
	data     *value // what is written
	checked  bool   // the requester's right had been checked by then
	counts   bool   // only a total is read
	policed  bool   // it goes through row-level security, if the database has any
	result   *value
	columns  []string // that it reads, if it names them
	seeding  bool     // it runs as the database opens, for no request in particular
	followed bool     // the code has its rows only through result
	// index is its place among the entry's queries. Those from until on, if that is set, run only when it did not.
	index, until int
}

// adminClient starts the name of a client that was given a secret key, so that no row-level policy holds it back.
const adminClient = "admin:"

var (
	verbs = func() map[string]verb {
		all := map[string]verb{}
		for verb, names := range map[verb]string{
			reads: "findUnique findUniqueOrThrow findFirst findFirstOrThrow findMany findOne findById findByPk findAll find " +
				"count countDocuments exists select selectFrom",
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
	totals       = setOf("count countDocuments exists")
	runners      = setOf("get all run bind execute")
	dataFunction = regexp.MustCompile(`^(update|delete|remove|get|find)([A-Z][a-z]+)(ById)?$`)
	tableMaker   = regexp.MustCompile(`^(pg|sqlite|mysql|create)Table$`)
	clientName   = regexp.MustCompile(`(?i)^(\w*db(_?client)?|database|prisma\w*|t|tx|trx|transaction|client|query|get(Db|Prisma|` +
		`Database))$`)
	postgREST  = regexp.MustCompile(`(?i)admin|service|insforge|supabase`)
	privileged = regexp.MustCompile(`(?i)admin|service|insforge`)
)

func (db *database) begin(node *syntax.Node, verb verb, table string) *query {
	q := &query{place: db.now.here(node), entry: db.now.entry, verb: verb, table: table, filter: trusted, data: trusted,
		checked: db.now.entry.checked,
		result:  db.now.unknown(), index: len(db.now.entry.queries), counts: totals[node.Name()]}
	for f := db.now.frame; f != nil && !q.seeding; f = f.caller {
		q.seeding = f.module != nil && f.module.file.Path == "db/plumbing/prepare.ts"
	}
	if db.now.entry.inSession == 0 && !db.now.frame.client {
		db.now.entry.queries = append(db.now.entry.queries, q)
	}
	return q
}

// rows is a query's result, on which the chain may go on.
func (db *database) rows(q *query) *value {
	q.followed = true
	result := &value{marks: q.result.marks, query: q}
	// A row that was found by the user's id, or by a session's token, speaks for the user.
	result.user = q.filter.user || q.verb == reads && tableKey(q.table) == "session" && q.filter.hasInput()
	db.now.entry.asked = db.now.entry.asked || result.user
	return result
}

func (q *query) narrow(values ...*value) { q.filter = mix(append(values, q.filter)...) }

// queryCall starts a query or goes on with one. It is nil for any other call.
func (db *database) queryCall(c *call) *value {
	if strings.HasPrefix(c.callee.api, "drizzle-orm.") {
		return mix(c.args...).without(riskAny).with(func(v *value) { // eq, and, inArray
			v.api = c.callee.api
			if v.api == "drizzle-orm.ne" && strings.TrimSpace(v.text) == "id" {
				v.text = "other" // Leaving one row out is not asking for it.
			}
		})
	}
	if tableMaker.MatchString(c.name) && c.arg(0).exact {
		columns := c.arg(1)
		if len(columns.closures) > 0 {
			columns = db.calls.callBack(columns, db.now.unknown())
		}
		if columns.object != nil {
			db.app.defineTable(c.arg(0).text, columns.object.keys())
		}
		return &value{table: c.arg(0).text, truth: truthy}
	}
	if c.receiver != nil && c.receiver.query != nil {
		return db.chain(c, c.receiver.query)
	}
	if text := statement(c); text.query != nil {
		return db.rows(text.query)
	} else if (c.mayRunSQL() || rawSQL[c.name]) && text.shape == shapeText {
		parameters := c.args[1:]
		if bound := cmp.Or(c.arg(0).get("values"), c.arg(0).get("args")); bound != nil {
			parameters = []*value{bound}
		}
		return db.sqlQuery(c.node, text, parameters)
	}
	if match := dataFunction.FindStringSubmatch(c.name); match != nil && syntax.IsLocal(c.callee.api) && len(c.args) > 0 &&
		(c.receiver == nil || c.onDatabase()) {
		// The function is the app's own but is not in the tree, so its name is all there is to go by.
		verb := map[string]verb{"update": changes, "delete": deletes, "remove": deletes, "get": reads, "find": reads}[match[1]]
		q := db.begin(c.node, verb, match[2])
		q.narrow(append([]*value{literal("id")}, c.args...)...)
		return db.rows(q)
	}
	if c.receiver == nil {
		return nil
	}
	switch client := c.callee.api + c.holder(); {
	case (c.name == "mapWith" || c.name == "as") && aggregate.MatchString(columnText(c.receiver)):
		return c.receiver
	case c.name == "from" && c.arg(0).exact && postgREST.MatchString(client) && c.holder() != "storage":
		q := db.begin(c.node, 0, c.arg(0).text)
		q.policed = !privileged.MatchString(client)
		return db.rows(q)
	case c.name == "$count" && c.arg(0).table != "":
		q := db.begin(c.node, reads, c.arg(0).table)
		q.counts = true
		q.narrow(c.args[1:]...)
		return db.rows(q)
	case c.name == "collection" && c.arg(0).exact:
		return &value{table: c.arg(0).text, truth: truthy}
	case c.receiver.table != "" && (c.name == "doc" || c.name == "where"):
		return db.chain(c, db.begin(c.node, 0, c.receiver.table)) // Firestore
	}
	db.noteMapUse(c)
	if verb := verbs[c.name]; verb != 0 {
		return db.startQuery(c, verb)
	}
	return nil
}

func (db *database) startQuery(c *call, verb verb) *value {
	holder, first := c.holder(), c.arg(0)
	owner := c.node.Kids[0].Kids
	if len(owner) == 0 {
		return nil
	}
	switch model := owner[0]; {
	case c.receiver.table != "":
		holder = c.receiver.table // a collection
	case model.Kind == syntax.Member && clientName.MatchString(model.Kids[0].Name()) && c.receiver.object == nil:
		q := db.begin(c.node, verb, holder) // db.note.update({ where, data })
		q.data = cmp.Or(first.get("data"), first.get("update"), trusted)
		if first.get("with") == nil {
			q.columns = selected(cmp.Or(first.get("select"), first.get("columns")))
		}
		if where := first.get("where"); where != nil {
			db.filterBy(q, where)
		} else if verb != creates && first.object == nil && first != undefined {
			q.narrow(first, literal("id"))
		} else if verb != creates && first.get("id") != nil {
			q.narrow(first)
		}
		return db.rows(q)
	case clientName.MatchString(holder) || first.table != "":
		q := db.begin(c.node, verb, "") // db.delete(notes).where()
		if c.name != "select" {
			q.table = tableName(c)
		} else {
			q.columns = selected(first)
		}
		q.counts = q.counts || first.object != nil && len(first.object.fields) == 1 && first.element().api == "drizzle-orm.count"
		return db.rows(q)
	case model.Kind == syntax.Call && databaseName.MatchString(holder) && len(model.Kids) > 1:
		holder = model.Kids[1].Text
	case model.Kind != syntax.Ident || !strings.HasPrefix(c.receiver.api, "mongoose") &&
		(!syntax.IsLocal(c.receiver.api) || holder[0] >= 'a'):
		return nil
	}
	q := db.begin(c.node, verb, holder) // Note.findById(id)
	if verb == creates {
		q.data = first
		return db.rows(q)
	}
	q.narrow(first)
	if strings.Contains(c.name, "By") {
		q.narrow(literal("id"))
	}
	return db.rows(q)
}

// clientCall knows the table clients that the starter's features declare. It gets the result of any of the app's own functions.
func (db *database) clientCall(c *call, result *value) *value {
	for _, client := range db.clients {
		if c.name == client.Opens && c.arg(0).exact && result.object != nil {
			return result.with(func(v *value) { v.table = c.arg(0).text })
		}
		if c.receiver == nil || c.receiver.table == "" || c.name == "" {
			continue
		}
		if index := slices.Index([]string{client.Reads, client.Creates, client.Changes, client.Deletes}, c.name); index >= 0 {
			return db.clientQuery(c, reads+verb(index))
		}
	}
	return result
}

func (db *database) clientQuery(c *call, verb verb) *value {
	q := db.begin(c.node, verb, c.receiver.table)
	q.data = c.arg(max(0, len(c.args)-1))
	switch verb {
	case reads:
		q.narrow(cmp.Or(c.arg(0).get("where"), trusted))
	case changes, deletes:
		q.narrow(c.arg(0))
	default:
	}
	return db.rows(q)
}

func tableName(c *call) string {
	if len(c.args) == 0 {
		return ""
	}
	return cmp.Or(c.args[0].table, c.node.Kids[1].Name())
}

// filterBy also follows Drizzle's where: (table, { eq }) => eq(table.id, id).
func (db *database) filterBy(q *query, where *value) {
	if len(where.closures) > 0 {
		where = db.calls.callBack(where, &value{table: q.table}, &value{api: "drizzle-orm"})
	}
	q.narrow(where)
}

func (db *database) chain(c *call, q *query) *value {
	if q.entry != db.now.entry && runners[c.name] {
		// It was prepared once, for any entry to run.
		prepared := q
		q = db.begin(c.node, q.verb, q.table)
		q.filter, q.data, q.counts, q.written = prepared.filter, prepared.data, prepared.counts, prepared.written
		q.columns = prepared.columns
	}
	switch {
	case c.name == "from" || c.name == "collection":
		q.table = tableName(c)
	case c.name == "doc":
		q.narrow(literal("id"), c.arg(0))
	case c.name == "get" && q.verb == 0:
		q.verb = reads
	case runners[c.name] && q.written > 0:
		q.bind(c.args)
	case filters[c.name] && len(c.arg(0).closures) == 0, runners[c.name]:
		q.narrow(c.args...)
	case c.name == "set" || c.name == "values":
		q.data = c.arg(0)
	case verbs[c.name] != 0 && q.verb == 0:
		q.verb, q.data = verbs[c.name], c.arg(0)
		if c.name == "select" && len(c.args) == 1 && q.data.exact {
			q.columns = listedColumns(q.data.text)
		}
	case iterators[c.name] || pickers[c.name] || keepers[c.name] || c.name == "then":
		return nil
	}
	return db.rows(q)
}

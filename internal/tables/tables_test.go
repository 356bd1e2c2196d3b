package tables_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/appdb"
	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/revision"
	"github.com/eveable/eveable/internal/sheet"
	"github.com/eveable/eveable/internal/tables"
	"github.com/eveable/eveable/internal/tables/tablestest"
)

func TestOnPostgres(t *testing.T) {
	server := tablestest.Server(t, 24<<20)
	for name, test := range map[string]func(*testing.T, *appdb.Server){
		"every type survives an edit and a round trip": everyTypeSurvives,
		"rows are paged, sorted and searched":          rowsAreBrowsed,
		"a page's text leads to its row":               textsLeadToTheirRows,
		"a search ignores accents":                     accentsAreIgnored,
		"a change over a newer row is refused":         staleChangesAreRefused,
		"a bad value names its column":                 badValuesAreNamed,
		"a deletion says what goes with it":            deletionsSayTheirEffects,
		"secrets are never given":                      secretsStayHidden,
		"an odd database is held to the limits":        oddDatabasesAreBounded,
		"files are read as people save them":           filesAreRead,
		"a bad file is located and changes nothing":    badFilesAreLocated,
		"an import updates, links and numbers":         importsMerge,
	} {
		t.Run(name, func(t *testing.T) { test(t, server) })
	}
}

func find(t testing.TB, db *tables.DB, id string) *tables.Table {
	table, err := db.Table(t.Context(), id)
	require.NoError(t, err)
	return table
}

func rowsOf(t testing.TB, table *tables.Table, query tables.Query) []tables.Row {
	page, err := table.Page(t.Context(), query)
	require.NoError(t, err)
	return page.Rows
}

func column(rows []tables.Row, name string) string {
	var all []string
	for _, row := range rows {
		if value := row.Values[name]; value != nil {
			all = append(all, *value)
		} else {
			all = append(all, "null")
		}
	}
	return strings.Join(all, " ")
}

func values(pairs ...string) tables.Values {
	all := tables.Values{}
	for i := 0; i < len(pairs); i += 2 {
		all[pairs[i]] = &pairs[i+1]
	}
	return all
}

func export(t testing.TB, table *tables.Table) string {
	var file strings.Builder
	require.NoError(t, table.Export(t.Context(), &file, ""))
	return file.String()
}

func load(t testing.TB, table *tables.Table, text string, options tables.ImportOptions) (tables.Imported, error) {
	file, err := sheet.Receive(strings.NewReader(text), "")
	require.NoError(t, err)
	defer file.Close()
	return table.Import(t.Context(), file, options)
}

const everyType = `CREATE TYPE mood AS ENUM ('good', 'Good', ''); CREATE TYPE pair AS (a int, b text); CREATE DOMAIN short AS varchar(5);
	CREATE TABLE things (big int8, exact numeric, real float8, at timestamptz, plain timestamp, day date, clock timetz, span interval,
		raw json, doc jsonb, words text[], grid int[], shifted int[], body text, padded char(4), yes bool, mood mood,
		uid uuid, net inet, spot point,
		range tstzrange, pair pair, short short, cash money, bits varbit, page xml, terms tsvector, file bytea,
		twice numeric GENERATED ALWAYS AS (exact * 2) STORED);
	INSERT INTO things VALUES (9223372036854775807, 123456789012345678901234567890.1230, 0.1::float8 + 0.2, '2027-03-28 02:30:00.000001+05:45',
		'0044-03-15 12:00 BC', '12345-01-01', '23:59:59.5-03', '-1 year 2 days -00:00:01.5', '{"b": 1,  "a":1e400, "b":2}',
		'{"n": 12345678901234567890.0}',
		ARRAY['a,b', NULL, 'NULL', '', '"\'], '{{1,2},{3,4}}', '[0:1]={1,2}', E' =1+1\r\n"two"\t\\N 語😀 ', 'a', true, 'Good',
		gen_random_uuid(), '::1/64',
		'(1.5,2)', '[2027-01-01,)', '(1,"x y")', 'abc', -1234.5, '101', '<a/>', 'a:1 b', '\x00ff');
	INSERT INTO things (big, exact, real, at, day, raw, doc, words, body, mood, bits, terms, file) VALUES
		(-1, 'NaN', '-Infinity', '-infinity', 'infinity', 'null', '""', '{}', '', '', '', '', ''),
		(0, 1.234, '-0', '1800-01-01', NULL, '-1', '"=x"', NULL, '\N',
		'good', NULL, NULL, NULL);
	INSERT INTO things (body) VALUES (NULL), (''), ('''=x'), ('@a'), ('-5'), ('''');
	CREATE TABLE copied (LIKE things INCLUDING ALL)`

func everyTypeSurvives(t *testing.T, server *appdb.Server) {
	app := tablestest.New(t, server, everyType)
	whole := func(table string) string {
		return app.Run(`SELECT string_agg(t::text, E'\n' ORDER BY t::text) FROM ` + table + ` t`)
	}
	before, db := whole("things"), app.Open("Europe/Amsterdam")
	things := find(t, db, "things")
	first := rowsOf(t, things, tables.Query{})[:1]
	for name, want := range map[string]string{
		"big": "9223372036854775807", "real": "0.30000000000000004", "at": "2027-03-27 21:45:00.000001+01", "file": "2",
	} {
		assert.Equal(t, want, column(first, name))
	}
	for _, row := range rowsOf(t, things, tables.Query{}) {
		delete(row.Values, "twice")
		delete(row.Values, "file")
		_, err := things.Change(t.Context(), row.ID, row.Values)
		require.NoError(t, err)
	}
	assert.Equal(t, before, whole("things"))
	for _, c := range things.Columns {
		assert.Len(t, rowsOf(t, things, tables.Query{Sort: "-" + c.Name}), 9)
	}
	assert.Len(t, rowsOf(t, things, tables.Query{Search: "語"}), 1)

	_, err := things.Add(t.Context(), values("plain", "2027-01-31 14:30+02:00"))
	assert.ErrorContains(t, err, "keeps no time zone")

	file := export(t, things)
	assert.Contains(t, file, `"' =1+1`)
	done, err := load(t, find(t, app.Open(""), "copied"), file, tables.ImportOptions{})
	require.NoError(t, err)
	assert.Equal(t, tables.Imported{Added: 9}, done)
	assert.Equal(t, before, whole("copied"))
}

func accentsAreIgnored(t *testing.T, server *appdb.Server) {
	db := tablestest.New(t, server, `CREATE TABLE places (id serial PRIMARY KEY, name text);
		INSERT INTO places (name) VALUES ('Café'), ('cafe'), (U&'CAFE\0301'), ('Łódź Straße'),
			('5％'), ('5%'), ('a＿b＼'), ('がっこう'), ('한')`)
	places := find(t, db.Open(""), "places")
	for search, want := range map[string]string{
		"cafe": "1 2 3", "CAFÉ": "1 2 3", "lodz STRASSE": "4", "łódź straße": "4", "％": "5 6", "%": "5 6",
		"＿": "7", "＼": "7", `_b\`: "7",
		"が": "8", "か": "", "한": "9", "하": "",
	} {
		assert.Equal(t, want, column(rowsOf(t, places, tables.Query{Search: search, Sort: "id"}), "id"), search)
	}
}

func rowsAreBrowsed(t *testing.T, server *appdb.Server) {
	db := tablestest.New(t, server, `CREATE TABLE pots (id serial PRIMARY KEY, name text, price numeric);
		INSERT INTO pots (name, price) VALUES ('bowl 100%', 9), ('Vase', 10), (NULL, NULL), ('Cup', 9), (repeat('語', 300), 1);
		CREATE TABLE many AS SELECT n, 'same' AS word FROM generate_series(1, 1200) n`).Open("")
	pots := find(t, db, "pots")
	for query, want := range map[tables.Query]string{
		{}: "5 4 3 2 1", {Sort: "Name"}: "1 4 2 5 3", {Sort: "-price"}: "2 1 4 5 3", {Sort: "price", Offset: 1, Limit: 2}: "1 4",
		{Search: "%"}: "1", {Search: "_"}: "", {Search: " 9  CUP "}: "4", {Search: `'; --\`}: "",
	} {
		assert.Equal(t, want, column(rowsOf(t, pots, query), "id"), query)
	}
	long := rowsOf(t, pots, tables.Query{})[0]
	assert.Equal(t, []string{"name"}, long.Cut)
	long, err := pots.Row(t.Context(), long.ID)
	require.NoError(t, err)
	assert.Equal(t, strings.Repeat("語", 300), *long.Values["name"])

	for query, want := range map[tables.Query]string{
		{}: "1200 true true", {Offset: 1150}: "1200 true false", {Offset: 5000}: "1200 true false", {Search: "same"}: "1000 false true",
	} {
		page, err := find(t, db, "many").Page(t.Context(), query)
		require.NoError(t, err)
		assert.Equal(t, want, fmt.Sprint(page.Total, page.Exact, page.More), query)
	}
	_, err = pots.Page(t.Context(), tables.Query{Sort: "colour"})
	assert.EqualError(t, err, `"pots" has no column "colour"; its columns are id, name, price`)
}

func staleChangesAreRefused(t *testing.T, server *appdb.Server) {
	app := tablestest.New(t, server, `CREATE TABLE seats (room text, at timestamptz, who text, PRIMARY KEY (room, at));
		INSERT INTO seats VALUES ('a/b', now(), 'Ada'); CREATE TABLE twins AS SELECT 'same' AS who FROM generate_series(1, 2)`)
	seats := find(t, app.Open(""), "seats")
	seen := rowsOf(t, seats, tables.Query{})[0]
	app.Run(`UPDATE seats SET who = 'Bo'`)
	stale := revision.Expect(t.Context(), seen.Revision)
	_, err := seats.Change(stale, seen.ID, values("who", "Cy"))
	require.ErrorIs(t, err, revision.ErrStale)
	_, err = seats.Delete(stale, seen.ID)
	require.ErrorIs(t, err, revision.ErrStale)
	assert.Equal(t, "Bo", app.Run(`SELECT who FROM seats`))
	seen = rowsOf(t, seats, tables.Query{})[0]
	_, err = find(t, app.Open("Asia/Tokyo"), "seats").Change(revision.Expect(t.Context(), seen.Revision), seen.ID, values("who", "Cy"))
	require.NoError(t, err)

	twins := find(t, app.Open(""), "twins")
	both := rowsOf(t, twins, tables.Query{})
	_, err = twins.Delete(t.Context(), both[0].ID)
	require.NoError(t, err)
	app.Run(`VACUUM FULL twins`) // which moves the other into its place
	_, err = twins.Delete(t.Context(), both[0].ID)
	assert.ErrorContains(t, err, "no such row")
	assert.Equal(t, "1", app.Run(`SELECT count(*) FROM twins`))
}

const school = `CREATE TYPE level AS ENUM ('New', 'Advanced');
	CREATE TABLE classes (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, title varchar(20) NOT NULL UNIQUE,
		seats int NOT NULL DEFAULT 8 CONSTRAINT has_seats CHECK (seats > 0), price numeric, day date, open bool, level level, tags text[],
		after int REFERENCES classes);
	CREATE TABLE bookings (id text PRIMARY KEY, class_id int NOT NULL REFERENCES classes ON DELETE CASCADE);
	CREATE TABLE notes (booking_id text REFERENCES bookings ON DELETE SET NULL)`

func badValuesAreNamed(t *testing.T, server *appdb.Server) {
	app := tablestest.New(t, server, school)
	classes := find(t, app.Open(""), "classes")
	added, err := classes.Add(t.Context(), values("id", "7", "title", "Wheel", "level", "advanced ", "tags", `["a b", null]`))
	require.NoError(t, err)
	assert.Equal(t, `(7,Wheel,8,,,,Advanced,"{""a b"",NULL}",)`, app.Run(`SELECT c::text FROM classes c`))
	assert.Equal(t, "8", *added.Values["seats"])
	assert.Equal(t, "8", app.Run(`INSERT INTO classes (title) VALUES ('Next') RETURNING id`))
	for want, given := range map[string]tables.Values{
		`column "title": it needs a value`:                            {},
		`column "title": another row has this value already`:          values("title", "Wheel"),
		`column "title": value too long`:                              values("title", strings.Repeat("x", 21)),
		`column "seats": it takes a whole number`:                     values("title", "A", "seats", "few"),
		`column "seats": the value breaks the app's rule "has_seats"`: values("title", "A", "seats", "0"),
		`column "after": "classes" has no such row`:                   values("title", "A", "after", "99"),
		`column "day": "01/02/2027" can be read in two ways`:          values("title", "A", "day", "01/02/2027"),
		`column "level": it takes one of New, Advanced`:               values("title", "A", "level", "Old"),
		`column "title": invalid byte sequence`:                       values("title", "\x00"),
	} {
		_, err := classes.Add(t.Context(), given)
		assert.ErrorContains(t, err, want)
	}
}

func deletionsSayTheirEffects(t *testing.T, server *appdb.Server) {
	app := tablestest.New(t, server, school+`; INSERT INTO classes (title, after) VALUES ('Wheel', NULL), ('Glaze', 1);
		INSERT INTO bookings VALUES ('a', 2), ('b', 2), ('c', 1); INSERT INTO notes VALUES ('a')`)
	classes := find(t, app.Open(""), "classes")
	rows := rowsOf(t, classes, tables.Query{})
	_, err := classes.Effects(t.Context(), rows[1].ID)
	assert.EqualError(t, err, `rows of "classes" refer to this one; change or delete those first`)
	want := []tables.Effect{{Table: "bookings", Deleted: 2}, {Table: "notes", Changed: 1}}
	effects, err := classes.Effects(t.Context(), rows[0].ID)
	require.NoError(t, err)
	assert.Equal(t, want, effects)
	assert.Equal(t, "3", app.Run(`SELECT count(*) FROM bookings`))
	effects, err = classes.Delete(revision.Expect(t.Context(), rows[0].Revision), rows[0].ID)
	require.NoError(t, err)
	assert.Equal(t, want, effects)
	assert.Equal(t, "1", app.Run(`SELECT count(*) FROM bookings`))
}

func secretsStayHidden(t *testing.T, server *appdb.Server) {
	db := tablestest.New(t, server, `CREATE TABLE auth_session (token text); CREATE TABLE app_mail (text text);
		CREATE SCHEMA drizzle; CREATE TABLE drizzle.owner (); CREATE VIEW leak AS SELECT token AS t FROM auth_session;
		CREATE TABLE members (token text PRIMARY KEY, name text NOT NULL, "passwordHash" text, reset_token uuid, token_count int, secret bool);
		INSERT INTO members VALUES ('hush', 'Ada', 'hush', gen_random_uuid(), 3, true); CREATE TABLE app_payments (status text)`).Open("")
	names, err := db.List(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "[{members members} {app_payments app_payments}]", fmt.Sprint(names))
	_, err = db.Table(t.Context(), "auth_session")
	require.Error(t, err)
	members := find(t, db, "members")
	assert.Equal(t, "\ufeffname,token_count,secret\r\nAda,3,true\r\n", export(t, members))
	assert.Empty(t, rowsOf(t, members, tables.Query{Search: "hush"}))
	_, err = members.Page(t.Context(), tables.Query{Sort: "passwordHash"})
	require.Error(t, err)
	row := rowsOf(t, members, tables.Query{})[0]
	assert.Len(t, row.Values, 3)
	_, err = members.Change(t.Context(), row.ID, tables.Values{"name": nil})
	assert.EqualError(t, err, `column "name": it needs a value`)
	_, err = find(t, db, "app_payments").Add(t.Context(), values("status", "paid"))
	assert.ErrorContains(t, err, "follows the payment provider")
}

func oddDatabasesAreBounded(t *testing.T, server *appdb.Server) {
	app := tablestest.New(t, server, `CREATE SCHEMA "a.b"; CREATE TABLE "a.b"."x""/%s y" ("$1 ""%d" text, "t" text, found serial);
		CREATE TABLE nothing (); INSERT INTO nothing DEFAULT VALUES;
		CREATE TABLE parts (n int PRIMARY KEY) PARTITION BY HASH (n);
		CREATE TABLE part PARTITION OF parts FOR VALUES WITH (MODULUS 1, REMAINDER 0);
		INSERT INTO parts VALUES (1); CREATE TABLE slow (n int);
		CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_sleep(600); RETURN NEW; END $$;
		CREATE TRIGGER stall BEFORE INSERT ON slow FOR EACH ROW EXECUTE FUNCTION stall();
		ALTER ROLE CURRENT_USER SET client_encoding = 'LATIN1'; ALTER ROLE CURRENT_USER SET search_path = "a.b"`)
	db := app.Open("")
	odd := find(t, db, "a~2eb.x~22~2f~25s~20y")
	_, err := odd.Add(t.Context(), values(`$1 "%d`, "語"))
	require.NoError(t, err)
	_, err = load(t, odd, export(t, odd), tables.ImportOptions{})
	require.NoError(t, err)
	assert.Equal(t, "語 語", column(rowsOf(t, odd, tables.Query{Search: "語", Sort: "t"}), `$1 "%d`))
	assert.Len(t, rowsOf(t, find(t, db, "nothing"), tables.Query{}), 1)
	parts := find(t, db, "parts")
	effects, err := parts.Delete(t.Context(), rowsOf(t, parts, tables.Query{})[0].ID)
	require.NoError(t, err)
	assert.Empty(t, effects)
	for _, zone := range []string{"Mars/Olympus", "+02:00"} {
		_, err = tables.Open(t.Context(), app.Connect, zone)
		require.ErrorIs(t, err, tables.ErrZone)
	}
	_, err = tables.Read[struct{}](t.Context(), app.Open(""), `SELECT repeat('x', 1 << 20) FROM generate_series(1, 1000)`)
	assert.ErrorContains(t, err, "too large")

	slow := find(t, db, "slow")
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	_, err = slow.Add(ctx, values("n", "1"))
	assert.ErrorContains(t, err, "took too long")
	require.Eventually(t, func() bool {
		return app.Run(`SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'`) == "0"
	}, time.Minute, 10*time.Millisecond)

	full := tablestest.New(t, server, `CREATE TABLE big (body text); ALTER TABLE big ALTER body SET STORAGE EXTERNAL;
		INSERT INTO big VALUES (repeat('x', 20 << 20))`)
	big := find(t, full.Open(""), "big")
	_, err = big.Add(t.Context(), values("body", "more"))
	var refused *refusal.Error
	require.ErrorAs(t, err, &refused)
	assert.Equal(t, http.StatusInsufficientStorage, refused.Status)
	_, err = big.Delete(t.Context(), rowsOf(t, big, tables.Query{})[0].ID)
	require.NoError(t, err)
}

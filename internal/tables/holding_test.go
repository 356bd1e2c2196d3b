package tables_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/appdb"
	"github.com/eveable/eveable/internal/tables"
	"github.com/eveable/eveable/internal/tables/tablestest"
)

func textsLeadToTheirRows(t *testing.T, server *appdb.Server) {
	app := tablestest.New(t, server, `CREATE TYPE state AS ENUM ('open', 'sold');
		CREATE TABLE dishes (id int PRIMARY KEY, name text, "it's about" text, cents int, state state, api_key text);
		INSERT INTO dishes VALUES (1, 'Soup ', E'First.\n\nIt simmers from dawn until the doors open at noon.', 850, 'open', 'hidden'),
			(2, 'Pie', '100% ''beef''', 850, 'open', NULL), (3, 'Feast', NULL, 120850, 'sold', NULL);
		CREATE TABLE notes (body text); INSERT INTO notes VALUES ('Pie'); CREATE TABLE counts (n int)`)
	db := app.Open("")
	for _, c := range [][]string{
		{"dishes.name of Soup ", "Soup"},
		{"dishes.it's about of Pie", "100% 'beef'"},
		{"dishes.it's about of Soup ", "It simmers from dawn until the doors open at noon."},
		{"dishes.state of ", "open"},
		{"dishes.state of Pie", "open", "Order", "Pie", "Soup"},
		{"dishes.cents of Pie", "$8.50", "Pie"},
		{"dishes.cents of Feast", "1.208,50\u00a0€", "Feast"},
		{"dishes.name of Pie", "Pie", "open", "a\x00b"},
		{"several", "Pie"},
		{"", "$8.50"}, {"", "2", "Pie"}, {"", "hidden"}, {"", "Sou%"},
	} {
		holders, err := db.Holding(t.Context(), c[1], c[2:])
		require.NoError(t, err)
		var got string
		if len(holders) > 1 {
			got = "several"
		} else if len(holders) == 1 {
			got = holders[0].Table.Name + "." + holders[0].Column + " of "
			if row, err := find(t, db, "dishes").Row(t.Context(), holders[0].Row); err == nil {
				got += *row.Values["name"]
			}
		}
		assert.Equal(t, c[0], got, c[1])
	}

	// A table that takes long, as a very large one would.
	app.Run(`ALTER TABLE notes ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY; CREATE POLICY slow ON notes USING (pg_sleep(15) IS NULL)`)
	began := time.Now()
	_, err := db.Holding(t.Context(), "Nowhere", nil)
	require.ErrorIs(t, err, tables.ErrNotSearched)
	assert.Less(t, time.Since(began), 4*tables.HoldingTime)
}

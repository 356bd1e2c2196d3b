package e2e_test

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/appdb"
	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/server/servertest"
	"github.com/eveable/eveable/tools/code/codetest"
)

const (
	moodAsNumber = `export const changes = {
  guests: { rename: "entries", to: "guests" },
  mood: { convert: "guests.mood", using: "case when value in ('glad', 'happy') then 5 else value::integer end", back: "'glad'" },
};`
	// A clone has another name, so this lets a version pass its rehearsal and fail its real start.
	failsForReal = `await db.execute(sql.raw("select 1 / (current_database() !~ 'hosted$' or to_regclass('trouble') is null)::int"));
  const rows =`
)

func (o owner) sql(use appdb.Use, statement string) {
	o.Helper()
	conn, err := o.service.Agent.Databases.Connect(o.Context(), appdb.Of(o.chat.ID, use))
	require.NoError(o, err)
	defer conn.Close(o.Context())
	_, err = conn.Exec(o.Context(), statement)
	require.NoError(o, err)
}

// reshapeAndRollBack takes the guestbook's second edition, which is hosted, across a rename and a conversion, and back.
// It gives the names that were signed meanwhile.
func (o owner) reshapeAndRollBack(preview, address string) (signed []string) {
	api := o.service.URL + "/api/v1/sessions/" + o.chat.ID
	get := func(url string) servertest.Response { return servertest.Request(o, http.MethodGet, url, nil) }

	o.Log("A conversion that alters a value asks before the preview takes it.")
	o.sql(appdb.Preview, "UPDATE entries SET mood = 'happy'")
	o.service.Model.On("intent", servertest.Intent(spec.IntentEdit))
	o.service.Model.On("code_writer", oneReply(
		codetest.Replace("db/schema.ts", `text("mood").notNull().default("glad")`, `integer("mood").notNull().default(5)`),
		codetest.Replace("db/schema.ts", `"entries"`, `"guests"`), codetest.Replace("db/schema.ts", "{ pgTable", "{ integer, pgTable"),
		codetest.Write("db/changes.ts", moodAsNumber), codetest.Replace("app/page.tsx", "Second edition", "Third edition"),
		codetest.Replace("app/page.tsx", "import { getDb }", "import { sql } from \"drizzle-orm\";\nimport { getDb }"),
		codetest.Replace("app/page.tsx", "const rows =", failsForReal), codetest.Finish("Moods are numbers.")))
	asked := o.chat.Say("Make the mood a number")
	require.Contains(o, asked.Question().Get("prompt").Str, "`guests.mood` empties, cuts or alters its value in 1 row", asked.Reply())
	assert.Equal(o, "happy", get(preview+"/api/entries").Get("0.mood").Str)
	agreed := o.chat.Say(session.OptionAgree)
	require.EqualValues(o, 5, get(preview+"/api/entries").Get("0.mood").Num, agreed.Reply())

	o.Log("Hosted rows that it cannot convert are counted, and no model sees them.")
	private := marker()
	o.sql(appdb.Hosted, "INSERT INTO entries VALUES ('odd', '"+private+"')")
	assert.Contains(o, o.confirm(publish, session.OptionHost).Reply(), "`guests.mood` cannot be converted in 1 row.")
	log, err := o.service.Agent.Store.Sessions().Log(o.Context(), o.chat.ID)
	require.NoError(o, err)
	assert.NotContains(o, fmt.Sprintf("%s %s", model.JSON(log), model.JSON(o.service.Model.Requests())), private)
	o.sql(appdb.Hosted, "UPDATE entries SET mood = 'happy' WHERE name = 'odd'; CREATE TABLE trouble ()")
	moodOfOdd := func() string { return get(address + "/api/entries").Get(`#(name=="odd").mood`).String() }

	o.Log("The hosted data has a question of its own. Neither a no nor a failed start changes it.")
	require.Contains(o, o.confirm(publish, session.OptionHost).Question().Get("prompt").Str, "in 1 row")
	assert.Contains(o, o.chat.Say(session.OptionStop).Reply(), "Nothing was changed")
	agree := func() string {
		o.confirm(publish, session.OptionHost)
		return o.chat.Say(session.OptionAgree).Reply()
	}
	signed = o.underTraffic(address, func() { assert.Contains(o, agree(), "The version before it is still online") })
	assert.Equal(o, "happy", moodOfOdd())

	o.sql(appdb.Hosted, "DROP TABLE trouble")
	signed = append(signed, o.underTraffic(address, func() { assert.Contains(o, agree(), "It opens at") })...)
	assert.Equal(o, "5", moodOfOdd())
	dump, err := gzip.NewReader(strings.NewReader(get(api + "/dumps/" + get(api+"/dumps").Get("dumps.0.id").Str).Body))
	require.NoError(o, err)
	script, err := io.ReadAll(dump)
	require.NoError(o, err)
	assert.Contains(o, string(script), "odd\thappy")

	o.Log("A rollback carries the data back.")
	rollBack := func() { o.confirm(session.Command{Name: session.CommandRollback}, session.OptionHost) }
	signed = append(signed, o.underTraffic(address, rollBack)...)
	assert.Equal(o, "happy", moodOfOdd())
	o.sql(appdb.Hosted, "DELETE FROM entries WHERE name = 'odd'")
	return signed
}

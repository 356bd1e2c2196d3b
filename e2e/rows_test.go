package e2e_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/agent"
	"github.com/eveable/eveable/agent/turn"
	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/model/modeltest"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/server/servertest"
)

const (
	stockSchema = `import { date, integer, pgTable, serial, text } from "drizzle-orm/pg-core";

export const products = pgTable("products", {
  id: serial("id").primaryKey(), code: text("code").notNull().unique(), name: text("name").notNull(),
  cents: integer("cents").notNull(), arrived: date("arrived"),
});
`
	// The second key must add nothing.
	stockSeeds = `import type { Database } from "@/db";
import { products } from "./schema";
import { rows } from "./sheets/MODULE";

const load = (db: Database) =>
  rows.load(db, products, (row) => ({ code: row.Code, name: row.Name, cents: Math.round(row.Price * 100), arrived: row.Arrived }));

export const seeds: Record<string, (db: Database) => Promise<unknown>> = { stock: load, again: load };
`
	stockPage = `import { count, max, sum } from "drizzle-orm";
import { getDb } from "@/db";
import { products } from "@/db/schema";

export default async function Home() {
  const db = await getDb();
  const [all] = await db.select({ rows: count(), cents: sum(products.cents), last: max(products.name) }).from(products);
  return (
    <>
      <h1>Stock</h1>
      <p>{[all.rows, all.cents, all.last].join(" | ")}</p>
    </>
  );
}
`
)

func TestTenThousandRowsOfASpreadsheetReachThePublishedAppOnce(t *testing.T) {
	t.Parallel()
	service := servertest.Start(t, servertest.Options{Sandbox: true})
	file, cents := []byte("Stock\r\nCode;Name;Price;Arrived\r\n"), 0
	for n := 1; n <= 10_000; n++ {
		code, price := fmt.Sprintf("%05d", n), fmt.Sprintf("%d,%02d", n/100, n%100)
		switch n {
		case 700:
			price = "ask"
		case 9000:
			code = "00001"
		default:
			cents += n
		}
		file = fmt.Appendf(file, "%s;Caf\xe9 %05d;%s;%02d.03.2026\r\n", code, n, price, n%28+1)
	}
	module := "stock-" + turn.ContentID(file)[:6] + "1"
	servertest.ScriptApp(service.Model, nil, spec.FeatureDatabase)
	useSheet := modeltest.Call("use_sheet", map[string]string{"sheet": module})
	service.Model.On("code_writer", oneReply(useSheet, servertest.Writes(map[string]string{
		"db/schema.ts": stockSchema, "db/seeds.ts": strings.ReplaceAll(stockSeeds, "MODULE", module), "app/page.tsx": stockPage,
	})))
	o := owner{t, service, service.Chat("An app for our stock")}
	o.chat.Turn()
	message := agent.Message{Text: "Use this", Uploads: []spec.Upload{{Name: "stock.csv", Data: file}}}
	_, err := service.Agent.Submit(t.Context(), o.chat.ID, message)
	require.NoError(t, err)
	o.chat.Turn()

	built := o.chat.Say(session.OptionApprove)
	require.Contains(t, built.Reply(), "9998 of the 10000 rows of “stock.csv” are loaded", built.Failure().Raw)
	assert.Contains(t, built.Reply(), "Row 702: Price is “ask”, which is not a number. Row 9002: another row has the code “00001”.")
	assert.NotContains(t, model.JSON(service.Model.Requests()), "00042", "no model is shown more than a few rows")

	published := o.confirm(publish, session.OptionHost)
	hosted := o.publishing().Live[spec.TargetHosted].URL
	require.NotEmpty(t, hosted, published.Reply())
	assert.Contains(t, servertest.Request(t, http.MethodGet, hosted, nil).Body, fmt.Sprintf("9998 | %d | Café 10000", cents))
}

package origin_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/tools/origin"
)

var shop = spec.Tree{
	"tsconfig.json":  []byte(`{"compilerOptions": {"paths": {"@/*": ["./*"]}}}`),
	"app/about.json": []byte("{\r\n  \"name\": \"Kiln\"\r\n}\r\n"),
	"app/layout.tsx": []byte(`import about from "./about.json";
export default ({ children }) => <html><body><header>{about.name}</header>{children}</body></html>;`),
	"components/card.tsx": []byte(`export function Card({ title, action = "Choose", ...rest }) {
  return <li className="card" {...rest}><h3>{title}</h3><button>{action}</button></li>;
}
import { createElement } from "react";
export const Line = (props) => createElement("li", props);`),
	"app/page.tsx": []byte(`import Link from "next/link";
import { load } from "drizzle-orm";
import { Card, Line } from "@/components/card";
import { sizes } from "@/lib/sizes";
const plans = [{ title: "Small", action: "Buy" },
  { title: "Large", action: "Buy" }];
export default async function Home() {
  const { rows, user } = await load();
  if (!user) return <main><h1>Welcome</h1><p>Please sign in</p></main>;
  return (
    <main>
      <h1>Welcome</h1>
      <p>
        It&apos;s <b>hand made</b> in
        Leeds &amp; York
      </p>
      <ul>{plans.map((plan) => <Card key={plan.title} {...plan} />)}<Card title="Gift" /></ul>
      <ol>{rows.map((row) => <Line key={row.id}>{row.name}</Line>)}</ol>
      <p className="count">Showing {rows.length} {rows.length === 1 ? "pot" : "pots"} by {user.name}</p>
      <Link href="/" className="more">{` + "`More for ${user.name}`" + `}</Link>
      <nav>{sizes.map((size) => <span key={size}>{size}</span>)}</nav>
      <input placeholder="Search pots" />
      <img src="/uploads/kiln.jpg" alt="The kiln" />
      <div>{"First.\n\nSecond.".split("\n\n").map((part) => <p key={part}>{part}</p>)}</div>
      <aside className="bg-[url(/clay.png)]">{user.error}</aside>
    </main>
  );
}
export const check = () => ({ error: "That is too many." });`),
	"lib/sizes.ts": []byte(`export const sizes = ["Cup", "Bowl"];`),
	"app/(admin)/pots/[id]/page.tsx": []byte(`import { sizes } from "@/lib/sizes";
export default () => <main><h1>Welcome</h1><select>{sizes.map((size) => <option key={size}>{size}</option>)}</select></main>;`),
}

// at reads "h3 li.card@1 ul main": an element and its ancestors, with their classes and indexes.
func at(chain, text string) origin.Element {
	var nodes []origin.Node
	for word := range strings.FieldsSeq(chain + " body") {
		word, index, indexed := strings.Cut(word, "@")
		names := strings.Split(word, "+")
		if len(names) == 1 {
			names = strings.Split(word, ".")
		}
		node := origin.Node{Tag: names[0], Classes: names[1:]}
		if indexed {
			node.Index = new(int(index[0] - '0'))
		}
		nodes = append(nodes, node)
	}
	return origin.Element{Node: nodes[0], Ancestors: nodes[1:], Text: text}
}

func with(element origin.Element, change func(*origin.Element)) origin.Element {
	change(&element)
	return element
}

func describe(app *origin.App, found origin.Found) string {
	told := fmt.Sprintf("%s:%d", found.File, found.Line)
	if words := found.Words; words != nil {
		text, _ := app.Text(*words)
		told += fmt.Sprintf(" %s[%s]%s", found.Before, text[words.Start:words.End], found.After)
	}
	for name, holds := range map[string]bool{" several": found.Several, " relied": found.Relied} {
		if holds {
			told += name
		}
	}
	if found.Computed != nil {
		told += fmt.Sprintf(" or data %q", found.Computed)
	}
	return told
}

func TestWordsAreFoundOnlyWhereTheyCertainlyStand(t *testing.T) {
	app := origin.Read(shop)
	count := at("p.count main", "Showing 2 pots by Ann")
	for _, c := range []struct {
		clicked origin.Element
		want    string
	}{
		{at("header", "Kiln"), "app/about.json:2 [Kiln]"},
		{at("p main", "It's "), "app/page.tsx:14 [It's] "},
		{at("b p main", "hand made"), "app/page.tsx:14 [hand made]"},
		{at("p main", " in Leeds & York"), "app/page.tsx:14  [in Leeds & York]"},
		{at("h3 li.card ul main", "Large"), "app/page.tsx:6 [Large]"},
		{at("button li.card ul main", "Choose"), "components/card.tsx:1 [Choose]"},
		{at("button li.card@1 ul main", "Buy"), "app/page.tsx:6 [Buy]"},
		{at("button li.card ul main", "Buy"), "components/card.tsx:2 several"},
		{at("h1 main", "Welcome"), "app/page.tsx:0 several"},
		{with(at("h1 main", "Welcome"), func(e *origin.Element) { e.Around = []string{"Kiln", "Please sign in"} }), "app/page.tsx:9 [Welcome]"},
		{with(at("h1 main", "Welcome"), func(e *origin.Element) { e.Around = []string{"hand made"} }), "app/page.tsx:12 [Welcome]"},
		{with(at("h1 main", "Welcome"), func(e *origin.Element) { e.Path = "/pots/7?x=/" }), "app/(admin)/pots/[id]/page.tsx:2 [Welcome]"},
		{with(at("h1 main", "Welcome"), func(e *origin.Element) { e.Path = "/nowhere" }), ":0"},
		{at("li ol main", "Gift"), `components/card.tsx:5 or data ["Gift"]`},
		{count, "app/page.tsx:19 [Showing] 2 pots by Ann"},
		{with(count, func(e *origin.Element) { e.Offset = 11 }), "app/page.tsx:19 Showing 2 [pots] by Ann"},
		{with(count, func(e *origin.Element) { e.Offset = 99 }), `app/page.tsx:19 Showing 2 pots [by] Ann or data ["Ann"]`},
		{at("a.more main", "More for Ann"), "app/page.tsx:20 [More for] Ann"},
		{at("span nav main", "Cup"), "lib/sizes.ts:1 [Cup] relied"},
		{with(at("input main", "Search pots"), func(e *origin.Element) { e.Attribute = "placeholder" }), "app/page.tsx:22 [Search pots]"},
		{at("p div main", "Second."), "app/page.tsx:24 [Second.]"},
		{at("aside+bg-[url(/clay.png)] main", "That is too many."), `app/page.tsx:29 [That is too many.] or data ["That is too many."]`},
		{at("aside+bg-[url(/clay.png)] main", "Small"), `app/page.tsx:25 or data ["Small"]`},
		{at("ol main", ""), "app/page.tsx:18"},
	} {
		assert.Equal(t, c.want, describe(app, app.Find(c.clicked)), "%q in %s", c.clicked.Text, c.clicked.Tag)
	}
}

func TestPicturesAreFoundAndJSONStaysJSON(t *testing.T) {
	app := origin.Read(shop)
	image := app.Find(with(at("img main", ""), func(e *origin.Element) { e.Picture = "/_next/image?url=%2Fuploads%2Fkiln.jpg&w=640" })).Picture
	require.NotNil(t, image)
	source, _ := app.Text(image.Sources[0])
	alt, _ := app.Text(*image.Alt)
	assert.Equal(t, []string{"/uploads/kiln.jpg", "The kiln"}, []string{source, alt})

	background := app.Find(with(at("aside main", ""), func(e *origin.Element) { e.Picture = "/clay.png" })).Picture
	require.NotNil(t, background)
	changed, err := background.Put(shop[background.File], "/new.png", "")
	require.NoError(t, err)
	assert.Contains(t, string(changed), "bg-[url(/new.png)]")

	changed, err = origin.Reword(shop["app/about.json"], *app.Find(at("header", "Kiln")).Words, `Jo's "Kiln"`)
	require.NoError(t, err)
	assert.JSONEq(t, `{"name": "Jo's \"Kiln\""}`, string(changed))
}

func TestCodeThatNeverEndsIsNotFollowedForEver(t *testing.T) {
	doubling := "const a0 = <b>x</b>;\n"
	for i := range 40 {
		doubling += fmt.Sprintf("const a%d = [a%d, a%[2]d];\n", i+1, i)
	}
	for code, placed := range map[string]bool{
		`const T = ({ n }) => <div><T n={n} /><T n={n} /></div>; const rest = <T />;`: true,
		`const rest = []; rest.push(rest); const f = () => f(); f();`:                 true,
		`const rest = { get x() { return rest.x; } }.x; export * from "./page";`:      true,
		doubling + "const rest = a40;":                                                false,
	} {
		app := origin.Read(spec.Tree{"app/page.tsx": []byte(code + "\nexport default () => <body><h1>Hello</h1>{rest}</body>;")})
		assert.Equal(t, placed, app.Find(at("h1", "Hello")).Words != nil, code)
	}
}

package codeedit_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/sandbox"
	"github.com/eveable/eveable/tools/code"
	"github.com/eveable/eveable/tools/codeedit"
)

const (
	mark = "\ufeff"
	png  = "\x89PNG\r\n\x1a\n\x00"
)

type changes = []codeedit.Change

func app() spec.Tree {
	return spec.Tree{
		"app/page.tsx": []byte("one\ntwo\nthree\n"), "lib/windows.ts": []byte(mark + "one\r\ntwo\r\n"), "public/logo.png": []byte(png),
		"package.json": []byte("{}"), "package-lock.json": []byte("two"), "tests/R1.spec.ts": {}, "public/font.woff2": {0, 1},
		"data/large.csv": []byte(strings.Repeat("two\n", codeedit.MaxTextBytes)),
	}
}

func TestAListSaysWhatOpensAndWhyAFileIsReadOnly(t *testing.T) {
	said := map[string]string{}
	for _, file := range codeedit.List(app()) {
		said[file.Path] = strings.TrimSpace(fmt.Sprintf("%s %.12s", file.Kind, file.ReadOnly))
	}
	assert.Equal(t, map[string]string{
		"app/page.tsx": "text", "lib/windows.ts": "text", "public/logo.png": "image", "public/font.woff2": "download",
		"data/large.csv": "download", "package.json": "text packages are", "package-lock.json": "text it is a lock",
		"tests/R1.spec.ts": "text tests/ holds",
	}, said)
}

func TestChangesBecomeBytes(t *testing.T) {
	for name, c := range map[string]struct {
		changes changes
		want    map[string][]byte
	}{
		"line ends and mark are kept": {
			changes{{Path: "lib/windows.ts", Text: new("one\nnew\ntwo\n")}},
			map[string][]byte{"lib/windows.ts": []byte(mark + "one\r\nnew\r\ntwo\r\n")},
		},
		"a new file is as given": {changes{{Path: "a.csv", Text: new(mark + "a\r\n")}}, map[string][]byte{"a.csv": []byte(mark + "a\r\n")}},
		"empty is not deleted": {
			changes{{Path: "a.ts", Text: new("")}, {Path: "app/page.tsx", Text: new("")}}, map[string][]byte{"a.ts": {}, "app/page.tsx": {}},
		},
		"what came since is kept": {
			changes{{Path: "lib/windows.ts", Was: new("one\n"), Text: new("ONE\n")}},
			map[string][]byte{"lib/windows.ts": []byte(mark + "ONE\r\ntwo\r\n")},
		},
		"the person wins": {
			changes{{Path: "app/page.tsx", Was: new("one\n2\n"), Text: new("one\nmine\n")}},
			map[string][]byte{"app/page.tsx": []byte("one\nmine\n")},
		},
		"a picture is renamed to another letter case": {
			changes{{Path: "public/Logo.png", From: "public/logo.png"}, {Path: "public/logo.png", Deleted: true}},
			map[string][]byte{"public/Logo.png": []byte(png), "public/logo.png": nil},
		},
		"nothing changes": {changes{{Path: "gone.ts", Deleted: true}, {Path: "lib/windows.ts", Text: new("one\ntwo\n")}}, map[string][]byte{}},
	} {
		files, err := codeedit.Resolve(app(), c.changes)
		require.NoError(t, err, name)
		assert.Equal(t, c.want, files, name)
	}
}

func TestWhatTheWriterMayNotDoIsRefusedInAPersonsWords(t *testing.T) {
	text := new("x")
	for reason, refused := range map[string]changes{
		"ask for one in the chat":    {{Path: "Package.JSON", Text: text}},
		"change a requirement":       {{Path: "tests/R1.spec.ts", Deleted: true}},
		"the same settings":          {{Path: "next.config.ts", From: "app/page.tsx"}},
		"written for you":            {{Path: "drizzle/0001.sql", Text: text}},
		"relative to the app":        {{Path: "../x.ts", Text: text}},
		"environment files":          {{Path: ".env.local", Text: text}},
		"differ only in letter case": {{Path: "app/Page.tsx", Text: text}},
		"needs a folder":             {{Path: "app/page.tsx/x.ts", Text: text}},
		"silence the type check":     {{Path: "a.ts", Text: new("// @ts-nocheck")}},
		"listed twice":               {{Path: "a.ts", Text: text}, {Path: "a.ts", Text: text}},
		"either deleted":             {{Path: "a.ts"}},
		"there is no file":           {{Path: "a.ts", From: "b.ts"}},
		"NUL":                        {{Path: "a.ts", Text: new("\x00")}},
		"512 KiB":                    {{Path: "a.ts", Text: new(strings.Repeat("x", codeedit.MaxTextBytes+1))}},
		"the limit is 200":           make(changes, codeedit.MaxChanges+1),
	} {
		_, err := codeedit.Resolve(app(), refused)
		assert.ErrorContains(t, err, reason)
	}
}

func TestAnEditLeavesEveryOtherLineAsItWasSaved(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 9))
	for range 500 {
		ends := [][]string{{"\n"}, {"\r\n"}, {"\n", "\r\n"}}[random.IntN(3)]
		original := []string{"", mark}[random.IntN(2)] + "first" + ends[0]
		for range random.IntN(8) {
			original += []string{"", "a", "é😀", "lone\rreturn"}[random.IntN(4)] + ends[random.IntN(len(ends))]
		}
		original += []string{"", "unended"}[random.IntN(2)]
		was := code.Plain([]byte(original))
		edit := codeedit.Change{Path: "a.txt", Was: &was, Text: new(strings.Replace(was, "first", "edited", 1))}
		files, err := codeedit.Resolve(spec.Tree{"a.txt": []byte(original)}, changes{edit})
		require.NoError(t, err)
		before, rest, _ := strings.Cut(original, "first"+ends[0])
		require.Contains(t, []string{before + "edited" + ends[0] + rest, before + "edited" + ends[len(ends)-1] + rest}, string(files["a.txt"]))
	}
}

func TestASearchIsForPlainTextInWhatOpens(t *testing.T) {
	tree := app()
	tree["b.ts"] = []byte("\t😀 (TWO) two")
	found, err := codeedit.Search(tree, "two")
	require.NoError(t, err)
	assert.Equal(t, codeedit.Found{Matches: []codeedit.Match{
		{Place: codeedit.Place{Path: "app/page.tsx", Line: 2, Column: 1}, Text: "two"},
		{Place: codeedit.Place{Path: "b.ts", Line: 1, Column: 6}, Before: "😀 (", Text: "TWO", After: ") two"},
		{Place: codeedit.Place{Path: "lib/windows.ts", Line: 2, Column: 1}, Text: "two"},
	}}, found)

	found, err = codeedit.Search(spec.Tree{"a": []byte(strings.Repeat("(\n", 1000))}, "(")
	require.NoError(t, err)
	assert.True(t, found.More)
	assert.Len(t, found.Matches, codeedit.MaxMatches)
	for _, query := range []string{"", "\xff", strings.Repeat("x", codeedit.MaxQueryBytes+1)} {
		_, err = codeedit.Search(tree, query)
		assert.ErrorContains(t, err, "1 to 200 bytes")
	}
}

func TestACompilersErrorsGetTheirPlaces(t *testing.T) {
	const log = "app/(shop)/[id]/page.tsx(3,7): error TS2322: Type 'A' is not 'B'.\n  Types differ.\nlib/a.ts:2: Cannot find module 'zod'\n"
	assert.Equal(t, codeedit.Problems{Problems: []codeedit.Problem{
		{Place: codeedit.Place{Path: "app/(shop)/[id]/page.tsx", Line: 3, Column: 7}, Message: "Type 'A' is not 'B'.\n  Types differ."},
		{Place: codeedit.Place{Path: "lib/a.ts", Line: 2, Column: 1}, Message: "Cannot find module 'zod'"},
	}}, codeedit.ProblemsIn(&spec.Failure{Log: log}))
	assert.True(t, codeedit.ProblemsIn(&spec.Failure{Log: sandbox.EndOf(strings.Repeat(log, 9), 400)}).More)
	assert.Equal(t, []codeedit.Problem{{Message: "It was killed."}}, codeedit.ProblemsIn(&spec.Failure{Summary: "It was killed."}).Problems)
	assert.Empty(t, codeedit.ProblemsIn(nil).Problems)
}

func BenchmarkALargeApp(b *testing.B) {
	tree := spec.Tree{}
	for i := range 1000 {
		tree[fmt.Sprint("app/", i, "/page.tsx")] = []byte(strings.Repeat("export const greeting = <p>Good morning</p>;\n", 200))
	}
	b.Run("list", func(b *testing.B) {
		for b.Loop() {
			codeedit.List(tree)
		}
	})
	b.Run("search", func(b *testing.B) {
		for b.Loop() {
			_, _ = codeedit.Search(tree, "evening")
		}
	})
}

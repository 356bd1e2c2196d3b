package code_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/tools/code"
)

func TestReadPagesThroughALongFile(t *testing.T) {
	b := newBench(t, map[string]string{"a.txt": strings.Repeat(strings.Repeat("x", 99)+"\r\n", 500) + "the end"})
	assert.Contains(t, b.accepts("read_file", arguments{"paths": []string{"a.txt"}}), "read on with startLine 402")
	assert.True(t, strings.HasSuffix(b.accepts("read_file", arguments{"paths": []string{"a.txt"}, "startLine": 402}), "x\nthe end\n"))
	b.refuses("read_file", arguments{"paths": []string{"a.txt"}, "startLine": 502}, "only 501 lines")
}

func TestAShortWindowIsShownLessAtOnce(t *testing.T) {
	text := strings.Repeat("const line = 1;\n", 2000)
	b := newBench(t, map[string]string{"long.ts": text, "short.ts": "const needle = 1;"})
	assert.Equal(t, text, b.accepts("read_file", arguments{"paths": []string{"long.ts"}}))
	assert.Contains(t, code.Context(b.draft.Reader, b.base, []string{"long.ts"}), text)

	b.draft.Reader = model.Facts{Window: 32768}
	assert.Contains(t, b.accepts("read_file", arguments{"paths": []string{"long.ts"}}), "read on with startLine 1154")
	shown := code.Context(b.draft.Reader, b.base, []string{"long.ts", "short.ts"})
	assert.NotContains(t, shown, "const line")
	assert.Contains(t, shown, "const needle")
}

func TestReadTakesSeveralFilesAsFarAsThereIsRoom(t *testing.T) {
	long := strings.Repeat(strings.Repeat("x", 99)+"\n", 390)
	b := newBench(t, map[string]string{"a.txt": "one\ntwo\n", "b.txt": "three", "c.txt": long, "d.txt": long, "e.txt": long})
	assert.Equal(t, "=== a.txt ===\ntwo\n=== b.txt ===\nthree\n",
		b.accepts("read_file", arguments{"paths": []string{"a.txt", "b.txt", "a.txt"}, "startLine": 2}))
	b.refuses("read_file", arguments{"paths": []string{"z.txt", "b.txt"}}, "there is no file z.txt.\n=== b.txt ===\nthree")
	assert.True(t, strings.HasSuffix(b.accepts("read_file", arguments{"paths": []string{"c.txt", "d.txt", "e.txt", "a.txt"}}),
		"read on with startLine 222]\n[no room for these, so ask again: a.txt]\n"))
}

func TestTheChecksCanBeReadAndNotChanged(t *testing.T) {
	b := newBench(t, map[string]string{"tests/r1.spec.ts": "expect(1);\n"})
	const why = "the tester's checks"
	for _, name := range []string{"tests/r1.spec.ts", "./tests/new.ts", "@/Tests/r1.spec.ts", "tests"} {
		b.refuses("write_file", arguments{"path": name, "content": "let a;"}, why)
	}
	b.refuses("replace_in_file", arguments{"path": "tests/r1.spec.ts", "old": "1", "new": "2"}, why)
	b.refuses("delete_file", arguments{"path": "tests/r1.spec.ts"}, why)
	assert.Equal(t, "expect(1);\n", b.accepts("read_file", arguments{"paths": []string{"tests/r1.spec.ts"}}))
	b.accepts("write_file", arguments{"path": "app/tests/page.tsx", "content": "let a;"})
}

func TestReadSaysWhyItCannot(t *testing.T) {
	b := newBench(t, map[string]string{"public/a.png": "\x89PNG\x00"})
	b.refuses("read_file", arguments{"paths": []string{"public/a.png"}}, "not text")
	b.refuses("read_file", arguments{"paths": []string{"@/app/Page"}}, "but there is app/page.tsx")
}

func TestLockfilesAndBuildOutputNeverReachAPrompt(t *testing.T) {
	hidden := map[string]string{"package-lock.json": "needle", ".next/a.js": "needle", "drizzle/meta/0000_snapshot.json": "needle"}
	b := newBench(t, hidden)
	assert.Equal(t, "No match.", b.accepts("search_files", arguments{"query": "needle"}))
	for name := range hidden {
		b.refuses("read_file", arguments{"paths": []string{name}}, "never shown")
		assert.NotContains(t, b.accepts("list_files", nil), name)
		assert.NotContains(t, code.Context(model.Facts{}, b.base, []string{name}), "needle")
	}
}

func TestListFoldsALargeProject(t *testing.T) {
	files := map[string]string{}
	for index := range 3000 {
		files[fmt.Sprintf("lib/part%d/file%d.ts", index%30, index)] = "export const answer = 42;\n"
	}
	b := newBench(t, files)
	listing := b.accepts("list_files", nil)
	assert.Less(t, len(listing), 2000)
	assert.Contains(t, listing, "lib/part7/ (100 files)")
	assert.Contains(t, b.accepts("list_files", arguments{"folder": "./lib/part7/"}), "lib/part7/file37.ts (1 lines) answer")
	b.refuses("list_files", arguments{"folder": "src"}, "no files")
	assert.Contains(t, b.accepts("search_files", arguments{"query": "answer"}), "narrow the search")
}

func TestSearch(t *testing.T) {
	b := newBench(t, map[string]string{"lib/a.ts": "one\n  Total(x)\n", "app/total.ts": "total(y)\n"})
	assert.Equal(t, "lib/a.ts:2: Total(x)", b.accepts("search_files", arguments{"query": "total(", "folder": "lib"}))
	assert.Equal(t, "app/total.ts\napp/total.ts:1: total(y)", b.accepts("search_files", arguments{"query": `total(\.|\(y)`, "regex": true}))
	b.refuses("search_files", arguments{"query": "(", "regex": true}, "not a regular expression")
}

func TestDelete(t *testing.T) {
	b := newBench(t, map[string]string{"a.ts": "let a;"})
	b.accepts("delete_file", arguments{"path": "a.ts"})
	assert.NotContains(t, b.draft.Tree(), "a.ts")
	b.refuses("delete_file", arguments{"path": "a.ts"}, "no file a.ts")
	b.refuses("delete_file", arguments{"path": "tsconfig.json"}, "protected")
}

func TestAnOutlineSaysWhenAFileExportsMoreThanItLists(t *testing.T) {
	for count, end := range map[int]string{12: " a\n", 13: " a and more\n"} {
		outline := code.Outline(spec.Tree{"lib/many.ts": []byte(strings.Repeat("export const a = 1;\n", count))})
		assert.True(t, strings.HasSuffix(outline, end), outline)
	}
}

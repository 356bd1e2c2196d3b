package code_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestReplaceForgives(t *testing.T) {
	const file = "function f() {\n  if (ready) {\n    say(\"hé\", 1);\n  }\n}\n"
	for name, test := range map[string]struct{ old, new, want string }{
		"nothing":     {`"hé"`, `"$1"`, "function f() {\n  if (ready) {\n    say(\"$1\", 1);\n  }\n}\n"},
		"indentation": {"if (ready) {\n  say(\"hé\", 1);\n}\n", "if (set) {\n  go();\n}\n", "function f() {\n  if (set) {\n    go();\n  }\n}\n"},
		"line ends":   {"{\r\n    say(\"hé\", 1);", "{\r\n    go();", "function f() {\n  if (ready) {\n    go();\n  }\n}\n"},
		"wrapping":    {"say(\n  \"hé\",\n  1\n);", "go();", "function f() {\n  if (ready) {\n    go();\n  }\n}\n"},
		"quotes":      {"say('hé', 1);", "go();", "function f() {\n  if (ready) {\n    go();\n  }\n}\n"},
	} {
		b := newBench(t, map[string]string{"a.ts": file})
		b.accepts("replace_in_file", arguments{"path": "a.ts", "old": test.old, "new": test.new})
		assert.Equal(t, test.want, b.file("a.ts"), name)
	}
}

func TestReplaceRefuses(t *testing.T) {
	b := newBench(t, map[string]string{"a.ts": "go(1);\nlet ab;\ngo(1);\n"})
	replace := func(old, replacement string) arguments {
		return arguments{"path": "a.ts", "old": old, "new": replacement}
	}
	b.refuses("replace_in_file", replace("go(1);", "x"), "more than once (lines 1, 3)")
	b.refuses("replace_in_file", replace("go( 1 );", "x"), "more than once")
	b.refuses("replace_in_file", replace("let a b;", "x"), "does not hold")
	b.refuses("replace_in_file", replace("let ab;\nstop();", "x"), "Around line 2")
	b.refuses("replace_in_file", replace(" \n", "x"), "only whitespace")
	b.refuses("replace_in_file", replace("let ab;", "let ab;"), "Nothing changed")
	b.refuses("replace_in_file", replace("let ab;", "// ... existing code ..."), "stands in for code")
	b.refuses("replace_in_file", arguments{"path": "tsconfig.json", "old": `"strict": true`, "new": `"strict": false`}, "protected")
}

func TestReplaceKeepsHowAFileWasSaved(t *testing.T) {
	b := newBench(t, map[string]string{"a.ts": "\ufeffone();\r\ntwo();\r\n"})
	b.accepts("replace_in_file", arguments{"path": "a.ts", "old": "one();\ntwo();", "new": "one();\nthree();"})
	assert.Equal(t, "\ufeffone();\r\nthree();\r\n", b.file("a.ts"))
}

func TestReplaceChangesOnlyThePassageWhateverItsWhitespace(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	spaces := []string{" ", "  ", "\t", "\n", "\n\n  ", " \r\n"}
	spaced := func(words []string, kinds int) string {
		text := words[0]
		for _, word := range words[1:] {
			text += spaces[random.IntN(kinds)] + word
		}
		return text
	}
	for range 200 {
		var words []string
		for index := range 12 {
			words = append(words, fmt.Sprintf("%c%02d日", 'a'+random.IntN(3), index))
		}
		file := spaced(words, len(spaces)-1)
		from := random.IntN(len(words))
		to := from + random.IntN(len(words)-from)
		b := newBench(t, map[string]string{"a.txt": file})
		b.accepts("replace_in_file", arguments{"path": "a.txt", "old": spaced(words[from:to+1], len(spaces)), "new": "X"})
		assert.Equal(t, file[:strings.Index(file, words[from])]+"X"+file[strings.Index(file, words[to])+len(words[to]):], b.file("a.txt"))
	}
}

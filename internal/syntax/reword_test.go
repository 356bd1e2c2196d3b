package syntax_test

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/syntax"
)

func stringsOf(t *testing.T, source []byte) (texts []string) {
	file, problem := syntax.Parse("page.tsx", source)
	require.Nil(t, problem, "%s", source)
	for _, node := range file.Strings() {
		texts = append(texts, node.Text)
	}
	return texts
}

// Each has one string that holds "old".
var placesOfText = []string{
	`<p>old</p>`, "<p>\n    old\n    words\n  </p>", "<p>\r\n  old\r\n</p>", `<p>a <b>b</b> old {count} c</p>`,
	`<p>"old" it&apos;s &amp; so</p>`,
	`<p>{count} old</p>`, `<p title="old" id="x" />`, `<p title='an "old" \' />`, `<p title={"old"} />`, `['it\'s old', "b"]`,
	"`old ${count} b`", "`a ${count} old\\` \\${`", "`old`", `"so " + 'old'`, `["😀é日本", /* "x" */ "old" as const]`,
	"[\"\u2028\",\n\t\"old\"]", `ok ? <>old</> : null`,
}

func TestAnyTextStaysTextWhereverItIsWritten(t *testing.T) {
	pieces := []string{
		"{", "}", "<", ">", "</p>", `"`, "'", "`", "${", "$", `\`, `\n`, "\n", "\r\n", "\t", " ", "  ", "&amp;", "&#123;", "&", "/*", "*/", "//",
		"\u2028", "\u00a0", "😀", "é", "שלום", "word", "@jsx h", "// @ts-ignore", "//# sourceMappingURL=x", "{process.env.KEY}", `" + x + "`,
	}
	random := rand.New(rand.NewPCG(19, 7))
	for _, place := range placesOfText {
		source := []byte("\ufeffexport const shown = (count: number, ok: boolean) =>\n  " + place + ";\n")
		want := stringsOf(t, source)
		number := slices.IndexFunc(want, func(text string) bool { return strings.Contains(text, "old") })
		for range 8 { // Each goes on from the last.
			want[number] = "x"
			for range 1 + random.IntN(5) {
				piece := pieces[random.IntN(len(pieces))]
				want[number] = []string{piece + want[number], want[number] + piece}[random.IntN(2)]
			}
			changed, err := syntax.Reword("page.tsx", source, number, want[number])
			require.NoError(t, err, "%q in %s", want[number], source)
			require.Equal(t, want, stringsOf(t, changed), "%s", changed)
			require.NotContains(t, string(changed), "@ts-")
			source = changed
		}
		var decoded string
		require.NoError(t, json.Unmarshal([]byte(syntax.Quote(want[number])), &decoded))
		assert.Equal(t, want[number], decoded)
	}
}

func TestNewWordsAreWrittenAsAPersonWould(t *testing.T) {
	for _, c := range [][3]string{
		{"<p>\n  old\n  words\n</p>", "It's £3, café", "<p>\n  It's £3, café\n</p>"},
		{`<p>old <b /></p>`, "a < b ", `<p>{"a < b "}<b /></p>`},
		{`<p title="old" />`, "Fish & chips", `<p title="Fish & chips" />`},
		{`<p title="old" />`, `Say "hi"`, `<p title={"Say \"hi\""} />`},
		{"`old ${x}`", "`${y}` \"", "`\\`\\${y}\\` \"${x}`"},
	} {
		source := []byte("export default " + c[0])
		number := slices.IndexFunc(stringsOf(t, source), func(text string) bool { return strings.Contains(text, "old") })
		changed, err := syntax.Reword("page.tsx", source, number, c[1])
		require.NoError(t, err)
		assert.Equal(t, "export default "+c[2], string(changed))
	}
	_, err := syntax.Reword("page.tsx", []byte("export default a.name"), 0, "x")
	assert.ErrorIs(t, err, syntax.ErrNoRewrite)
}

func TestAPropIsAddedOrReplaced(t *testing.T) {
	const imports = "import { Icon } from \"icons\";\nexport default "
	for before, after := range map[string]string{
		`<Shell/>`:                    `<Shell logo={<img />}/>`,
		"<Shell\n  a=\"}\">x</Shell>": "<Shell logo={<img />}\n  a=\"}\">x</Shell>",
		`<Shell logo="a" b="c" />`:    `<Shell logo={<img />} b="c" />`,
		`<Shell logo={<Icon a={{ b: "}" }} />} links={[]}>{x}</Shell>`: `<Shell logo={<img />} links={[]}>{x}</Shell>`,
	} {
		changed, err := syntax.SetProp("page.tsx", []byte(imports+before), 0, "logo", "<img />")
		require.NoError(t, err, before)
		assert.Equal(t, imports+after, string(changed))
	}
}

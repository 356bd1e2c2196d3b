package repochecks

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNewFaultsAreToldFromOldOnes(t *testing.T) {
	const typeError = "a.ts(3,1): error TS2322: Type 'string' is not assignable.\n"
	for name, c := range map[string]struct {
		before, after string
		want          []string
	}{
		"moved down":          {typeError, "a.ts(30,1): error TS2322: Type 'string' is not assignable.\n", nil},
		"once more":           {typeError, typeError + typeError, []string{typeError[:len(typeError)-1]}},
		"one mended":          {typeError + "b.ts(1,1): error TS1: x\nFound 2 errors.", typeError + "Found 1 error.", nil},
		"another test fails":  {"× old 3ms\nTests  1 failed (1)", "× old 12ms\n× new 1ms\nTests  2 failed (2)", []string{"× new 1ms"}},
		"another test passes": {"× old\nTests  1 failed (1)", "× old\n✓ reports an error\nTests  1 failed | 1 passed (2)", nil},
		"in TAP":              {"not ok 1 - old\n# fail 1", "# Subtest: fails well\nok 1 - fails well\nnot ok 2 - old\n# fail 1", nil},
		"in Go":               {"a.go:1:2: unused x", "a.go:5:2: unused x\na.go:9:2: unused y", []string{"a.go:9:2: unused y"}},
		"in unknown words":    {"wrong: a", "wrong: a\nwrong: b", []string{"wrong: b"}},
	} {
		assert.Equal(t, c.want, newFaults(c.before, c.after), name)
	}
}

package code_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/tools/code"
)

var (
	ownHome = map[string]string{"app/page.tsx": "export default () => <main>Shop</main>;\n"}
	done    = arguments{"summary": "Done."}
)

func TestTypecheckShowsTheErrors(t *testing.T) {
	b := newBench(t, nil)
	assert.Equal(t, "No errors.", b.accepts("typecheck", nil))
	b.toolchain.TypeErrors = &spec.Failure{Log: "a.ts(1,1): error TS2304"}
	b.refuses("typecheck", nil, "a.ts(1,1): error TS2304")
}

func TestFinishMigratesOnceForEachSchema(t *testing.T) {
	b := newBench(t, ownHome)
	b.accepts("enable_feature", arguments{"feature": "database"})
	b.accepts("write_file", arguments{"path": "db/schema.ts", "content": "export const one = 1;\n"})
	b.toolchain.MigrationFailure = &spec.Failure{Log: "stored rows have no value"}
	b.refuses("finish", done, "stored rows have no value")

	b.toolchain.MigrationFailure, b.toolchain.Unused = nil, []string{"cards.colour"}
	assert.Contains(t, b.accepts("typecheck", nil), "cards.colour")
	b.accepts("write_file", arguments{"path": "a.md", "content": "a"})
	b.accepts("finish", done)
	assert.Equal(t, 2, b.toolchain.Migrations)
	assert.Equal(t, "export const one = 1;\n", b.file("drizzle/0000_create.sql"))
	assert.Contains(t, b.draft.Notes()[0], "cards.colour")
}

func TestFinishAfterUndoingEverythingIsNoSuccess(t *testing.T) {
	b := newBench(t, ownHome)
	b.accepts("write_file", arguments{"path": "a.md", "content": "a"})
	b.accepts("delete_file", arguments{"path": "a.md"})
	b.refuses("finish", done, "No file has changed")
	_, err := b.try("finish", done)
	require.ErrorIs(t, err, code.ErrNothingChanged)
}

package code

import (
	"context"
	"strings"

	"github.com/eveable/eveable/internal/clip"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/internal/toolloop"
)

const maxLogBytes = 8_000

const typecheckDescription = `Run the TypeScript compiler over the project, and check that the database can be migrated to the ` +
	`schema. Call it after a batch of changes, not after each file.`

// Typecheck is the typecheck tool.
func Typecheck(draft *Draft, toolchain Toolchain) toolloop.Tool {
	return toolloop.NewTool("typecheck", typecheckDescription, func(ctx context.Context, _ struct{}) (toolloop.Result, error) {
		failure, err := draft.Typecheck(ctx, toolchain)
		if failure == nil && err == nil {
			failure, err = draft.Migrate(ctx, toolchain)
		}
		switch {
		case err != nil:
			return toolloop.Result{}, err
		case failure != nil:
			return failed(failure), nil
		case len(draft.migrated.unused) > 0:
			return toolloop.OK("No errors. The schema no longer has %s, so the app will not show what is stored there. "+
				"To carry it over to another name, or to drop it, say so in db/changes.ts.", strings.Join(draft.migrated.unused, ", ")), nil
		}
		return toolloop.OK("No errors."), nil
	})
}

// Typecheck runs the compiler, once the draft has the parts of the kit that it imports.
func (d *Draft) Typecheck(ctx context.Context, toolchain Toolchain) (*spec.Failure, error) {
	if failure, err := d.addKitParts(ctx, toolchain); failure != nil || err != nil {
		return failure, err
	}
	return toolchain.Typecheck(ctx, d.Tree())
}

func failed(failure *spec.Failure) toolloop.Result {
	return toolloop.Fail("%s\n%s", failure.Summary, clip.ForModel(failure.Log, maxLogBytes))
}

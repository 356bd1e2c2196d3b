package code

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/starter"
)

const schemaPath = "db/schema.ts"

// migrated is the tree that the draft's migrations were generated for.
type migrated struct {
	tree   spec.Tree
	unused []string
}

// Migrate brings the migrations up to date with the schema, if that may have changed.
func (d *Draft) Migrate(ctx context.Context, toolchain Toolchain) (*spec.Failure, error) {
	since := d.migrated.tree
	if since == nil {
		since = d.base
	}
	if !slices.Contains(starter.Features(d.tree), spec.FeatureDatabase) || !slices.ContainsFunc(d.tree.Changed(since), d.shapesSchema) {
		return nil, nil
	}
	migration, failure, err := toolchain.Migrate(ctx, d.tree)
	if failure != nil || err != nil {
		return failure, err
	}
	d.Adopt(starter.WithMigrations(d.tree, migration.Files))
	d.migrated = migrated{tree: d.tree, unused: migration.Unused}
	return nil, nil
}

func (d *Draft) shapesSchema(name string) bool {
	return strings.HasPrefix(name, "db/") || bytes.Contains(d.tree[schemaPath], []byte("/"+stem(name)))
}

// Notes is what the owner should know about the draft's data.
func (d *Draft) Notes() []string {
	if len(d.migrated.unused) == 0 {
		return nil
	}
	return []string{"The app no longer uses " + strings.Join(d.migrated.unused, ", ") + ". What was stored there is kept."}
}

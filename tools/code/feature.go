package code

import (
	"context"
	"errors"
	"strings"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/internal/toolloop"
	"github.com/eveable/eveable/starter"
)

const enableFeatureDescription = `Add a part of the starter that the project lacks, with its files and packages: "database", "accounts" (which includes the database) or "insforge".`

type enableFeatureArguments struct {
	Feature spec.Feature `json:"feature" jsonschema:"enum=database,enum=accounts,enum=insforge"`
}

// EnableFeature is the enable_feature tool.
func EnableFeature(draft *Draft, toolchain Toolchain) toolloop.Tool {
	return toolloop.NewTool("enable_feature", enableFeatureDescription, func(ctx context.Context, arguments enableFeatureArguments) (toolloop.Result, error) {
		before := draft.tree
		tree, packages, problem := starter.WithFeature(before, arguments.Feature)
		if problem != nil {
			return toolloop.Fail("Nothing was added: %v.", problem), nil
		}
		if tree.Equal(before) {
			return toolloop.OK("The project already has %s.", arguments.Feature), nil
		}
		err := draft.AdoptWith(ctx, toolchain, tree, packages...)
		if errors.Is(err, ErrBadPackage) {
			return toolloop.Fail("Nothing was added: %v", err), nil
		}
		return toolloop.OK("Added %s: %s", arguments.Feature, strings.Join(tree.Changed(before), ", ")), err
	})
}

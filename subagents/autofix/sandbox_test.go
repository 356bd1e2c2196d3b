package autofix_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/sandbox/apps/appstest"
	"github.com/eveable/eveable/subagents/autofix"
	"github.com/eveable/eveable/tools/code/sandboxed"
	"github.com/eveable/eveable/tools/qualitycommands"
)

func TestRulesAloneMendAnAppWithEveryFault(t *testing.T) {
	pool, _ := appstest.Pool(t)
	app, tree := pool.App("faults"), faultyApp(t, "icon")
	for _, fault := range []string{"duplicate", "dependency", "use-client", "handler", "font"} {
		faulty := faultyApp(t, fault)
		for _, name := range faulty.Changed(faultyApp(t, "static-params")) {
			if content, exists := faulty[name]; exists {
				tree["app/"+fault+strings.TrimPrefix(name, "app")] = content
			}
		}
	}
	const clientPage = "app/items/[id]/page.tsx"
	tree[clientPage] = faultyApp(t, "static-params")[clientPage]

	fixer := autofix.Fixer{Toolchain: sandboxed.New(app, nil)}
	var gates []spec.Gate
	for {
		_, failure, err := qualitycommands.Run(t.Context(), app, tree)
		require.NoError(t, err)
		if failure == nil {
			break
		}
		gates = append(gates, failure.Gate)
		require.Less(t, len(gates), 6, failure.Log)
		var result spec.AutofixResult
		tree, result, err = fixer.Repair(t.Context(), tree, *failure, nil, len(gates))
		require.NoError(t, err)
		require.Equal(t, spec.AutofixPatched, result.Status, failure.Log)
	}
	assert.Subset(t, gates, []spec.Gate{spec.GateTypecheck, spec.GateBuild})
}

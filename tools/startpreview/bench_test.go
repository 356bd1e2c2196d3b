package startpreview_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/sandbox/apps/appstest"
	"github.com/eveable/eveable/tools/generatesite"
	"github.com/eveable/eveable/tools/generatesite/sitetest"
	"github.com/eveable/eveable/tools/qualitycommands"
	"github.com/eveable/eveable/tools/readfiles"
	"github.com/eveable/eveable/tools/startpreview"
)

// BenchmarkGates takes another sample site through a new sandbox each time, and reports each step.
func BenchmarkGates(b *testing.B) {
	pool, _ := appstest.Pool(b)
	ctx, samples := b.Context(), sitetest.Samples()
	require.NoError(b, pool.App("set-up").Warm(ctx))
	require.NoError(b, pool.App("set-up").Close(ctx))
	spent := map[string]time.Duration{}
	step := func(name string, run func() (*spec.Failure, error)) {
		start := time.Now()
		failure, err := run()
		spent[name] += time.Since(start)
		require.NoError(b, err)
		require.Nil(b, failure)
	}
	for i := 0; b.Loop(); i++ {
		app := pool.App("site")
		tree, err := generatesite.Generate(samples[i%len(samples)].Site, generatesite.Assets{})
		require.NoError(b, err)
		step("warm", func() (*spec.Failure, error) { return nil, app.Warm(ctx) })
		step("quality", func() (*spec.Failure, error) {
			_, failure, err := qualitycommands.Run(ctx, app, tree)
			return failure, err
		})
		step("preview", func() (*spec.Failure, error) {
			_, failure, err := startpreview.Run(ctx, app, startpreview.Input{
				Tree: tree, Save: func(context.Context, []byte) (string, error) { return "", nil },
			})
			return failure, err
		})
		step("read", func() (*spec.Failure, error) {
			_, failure, err := readfiles.Run(ctx, app, tree)
			return failure, err
		})
		require.NoError(b, app.Close(ctx))
	}
	for name, total := range spent {
		b.ReportMetric(float64(total.Milliseconds())/float64(b.N), name+"-ms")
	}
}

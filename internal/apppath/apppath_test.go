package apppath

import (
	"math/rand/v2"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/spec"
)

func TestCheck(t *testing.T) {
	for _, name := range []string{
		"app/[...slug]/page.tsx", "app/[[...slug]]/page.tsx", "app/(shop)/cart/page.tsx", "app/@modal/(..)photo/page.tsx",
		".env.example", ".gitignore", "public/café menu.png", "lib/env.ts", "app/console/page.tsx",
	} {
		assert.NoError(t, Check(name))
	}
	for _, name := range []string{
		"", ".", "../x", "a/../../x", "/etc/passwd", "a//b", "a/", `a\b`, "C:x", "a\x00b", "a\nb", ".g\u200cit/config",
		".git/config", "a/.GIT/hooks/x", ".git./x", ".env", ".env.local", "a/.ENV.production", ".envrc", ".npmrc", "node_modules/next/x.js",
		"nul.txt", strings.Repeat("a", MaxNameBytes+1), "bad\xff",
	} {
		assert.Error(t, Check(name), "%q", name)
	}
}

func TestWhatIsAcceptedStaysInside(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"a", "B", "..", ".", "/", "/", `\`, ".git", ".env", "[...x]", " ", "\x00"}
	accepted := 0
	for range 20000 {
		var name string
		for range 1 + random.IntN(6) {
			name += pieces[random.IntN(len(pieces))]
		}
		if Check(name) == nil {
			accepted++
			require.Equal(t, "/app/"+name, path.Join("/app", name))
			require.NotContains(t, "/"+name+"/", "/.git/")
			require.NotContains(t, "/"+name, "/.env")
		}
	}
	assert.Greater(t, accepted, 1000)
}

func TestCheckTree(t *testing.T) {
	assert.NoError(t, CheckTree(spec.Tree{"a/b": nil, "a/c": nil}))
	assert.ErrorContains(t, CheckTree(spec.Tree{"a/b": nil, "A/B": nil}), "letter case")
	assert.ErrorContains(t, CheckTree(spec.Tree{"a": nil, "a/b/c": nil}), "needs a folder")
	assert.ErrorContains(t, CheckTree(spec.Tree{"big": make([]byte, MaxFileBytes+1)}), "larger than")
}

package apppath

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/eveable/eveable/internal/spec"
)

func TestAnAppPastItsSizeOrFileCountIsRefused(t *testing.T) {
	files := func(count int, content []byte) spec.Tree {
		tree := spec.Tree{}
		for i := range count {
			tree[fmt.Sprint("file", i)] = content
		}
		return tree
	}
	mebibyte := make([]byte, 1<<20)
	assert.NoError(t, CheckTree(files(MaxFiles, nil)))
	assert.EqualError(t, CheckTree(files(MaxFiles+1, nil)), "the app has 5001 files, and the limit is 5000")
	assert.NoError(t, CheckTree(files(MaxTreeBytes>>20, mebibyte)))
	assert.EqualError(t, CheckTree(files(MaxTreeBytes>>20+1, mebibyte)), "the app is larger than 100 MiB")
}

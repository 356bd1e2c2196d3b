package view

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/eveable/eveable/internal/manual"
)

func TestTheManualLinksToTabsByTheirRealLabels(t *testing.T) {
	for label, path := range manual.Tabs {
		assert.Contains(t, tabs, path)
		assert.Equal(t, label, tabTitle(path))
	}
}

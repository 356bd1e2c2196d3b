package studio_test

import (
	"testing"

	"github.com/eveable/eveable/sandbox/sandboxtest"
	"github.com/eveable/eveable/server/servertest"
)

func TestAMenuIsPublishedCorrectedAndCommentedOnInFirefox(t *testing.T) {
	browse(t, servertest.Start(t, servertest.Options{Sandbox: true, NoModel: true}), "owner.mjs",
		"FIREFOX="+sandboxtest.Firefox(t), "MENU=../../internal/material/testdata/columns.pdf")
}

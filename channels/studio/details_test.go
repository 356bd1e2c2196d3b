package studio_test

import (
	"testing"

	"github.com/eveable/eveable/server/servertest"
)

func TestAMenuBecomesASiteWithNoModelInABrowser(t *testing.T) {
	browse(t, servertest.Start(t, servertest.Options{NoModel: true, Sandbox: true}), "details.mjs")
}

package studio_test

import (
	"testing"

	"github.com/eveable/eveable/server/servertest"
)

func TestTheChosenDirectionIsWhatGetsBuiltInABrowser(t *testing.T) {
	browse(t, servertest.Start(t, servertest.Options{Sandbox: true, NoModel: true}), "directions.mjs")
}

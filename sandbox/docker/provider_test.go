package docker_test

import (
	"testing"

	"github.com/eveable/eveable/sandbox/sandboxtest"
)

func TestContract(t *testing.T) { sandboxtest.Contract(t, sandboxtest.Docker(t)) }

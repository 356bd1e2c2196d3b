//go:build !unix

package storetest

import "os/exec"

func leaveRoot(*exec.Cmd) error { return nil }

//go:build !linux

package bubblewrap

import "syscall"

func ownProcessGroup() *syscall.SysProcAttr { return nil }

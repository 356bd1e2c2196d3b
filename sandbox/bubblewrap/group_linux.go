package bubblewrap

import "syscall"

// ownProcessGroup keeps a terminal's Ctrl-C from ending a sandbox before its data has been saved.
func ownProcessGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

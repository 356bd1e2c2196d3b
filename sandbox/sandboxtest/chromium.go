package sandboxtest

import (
	"os/exec"
	"testing"
)

// Chromium is a browser on this machine, for tests that use a page as a person would. It skips under -short.
func Chromium(t testing.TB) string {
	t.Helper()
	skipIfShort(t)
	for _, name := range []string{"chromium-headless-shell", "google-chrome", "chromium"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Missing(t, "no Chromium or Chrome is on PATH")
	return ""
}

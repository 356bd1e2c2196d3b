package sandboxtest

import (
	"os/exec"
	"testing"
)

// Chromium is a browser on this machine, for tests that use a page as a person would. It skips under -short.
func Chromium(t testing.TB) string {
	t.Helper()
	return browser(t, "Chromium or Chrome", "chromium-headless-shell", "google-chrome", "chromium")
}

// Firefox is the path of an ordinary Firefox, which Playwright drives by WebDriver BiDi.
func Firefox(t testing.TB) string {
	t.Helper()
	return browser(t, "Firefox", "firefox-esr", "firefox")
}

func browser(t testing.TB, title string, programs ...string) string {
	t.Helper()
	skipIfShort(t)
	for _, name := range programs {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Missing(t, "no "+title+" is on PATH")
	return ""
}

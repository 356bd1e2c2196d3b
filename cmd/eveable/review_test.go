package main

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestReviewExitCodes(t *testing.T) {
	project := func(code string) string {
		folder := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(folder, "a.ts"), []byte(code), 0o600))
		return folder
	}
	clean, faulty := project("export const a = 1"), project("eval(code)")
	for _, c := range []struct {
		args   []string
		code   int
		output string
	}{
		{[]string{clean}, 0, "The security review passed 1 file."},
		{[]string{faulty, "--json"}, 1, `"status": "needs_fixes"`},
		{[]string{faulty, "--sarif"}, 1, `"ruleId": "eval"`},
		{[]string{filepath.Join(clean, "missing")}, 2, ""},
		{[]string{clean, "--json", "--sarif"}, 2, ""},
		{[]string{clean, "--unknown"}, 2, ""},
		{[]string{}, 2, ""},
	} {
		var output strings.Builder
		command := reviewCommand()
		command.SetArgs(c.args)
		command.SetOut(&output)
		command.SetErr(io.Discard)
		exit, _ := errors.AsType[exitError](command.Execute())
		assert.Equal(t, c.code, exit.code, c.args)
		assert.Contains(t, output.String(), c.output)
	}
}

package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestHelpListsASwitchByItsNameAlone(t *testing.T) {
	help := func(args ...string) string {
		var printed strings.Builder
		root := rootCommand()
		root.SetOut(&printed)
		root.SetArgs(args)
		require.NoError(t, root.Execute())
		return printed.String()
	}
	assert.Regexp(t, `-y, --yes +approve`, help("build", "--help"))
	all := help("--help") + help("completion", "bash", "--help")
	for _, command := range rootCommand().Commands() {
		all += help(command.Name(), "--help") + help("help", command.Name())
	}
	assert.NotRegexp(t, `true\|false|default false`, all)
}

package agent_test

import (
	"bytes"
	"crypto/rand"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/handedit"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/server/servertest"
)

func TestASaveByHandJoinsWhatATurnDidMeanwhileAndNoModelRewritesIt(t *testing.T) {
	service := servertest.Start(t, servertest.Options{Sandbox: true})
	chat, _ := service.Built(servertest.Prompt)
	project := service.Agent.Project(chat.ID)
	first, files, err := project.Files(t.Context(), 1)
	require.NoError(t, err)
	save := func(edit handedit.Edit) {
		_, err := project.Save(t.Context(), edit)
		require.NoError(t, err)
	}

	service.Model.On("intent", servertest.Intent(spec.IntentEdit))
	service.Model.On("site_patch", heading("contact", "Call 555 0100"))
	chat.Send("Change the phone number")
	site := *first.Source.Site
	site.Sections = append([]spec.Section{}, site.Sections...)
	site.Sections[0].Heading = "Typed by hand"
	save(handedit.Edit{Base: 1, Site: &site, Files: map[string][]byte{"lib/mine.ts": []byte("export const mine = 1;\n")}})
	chat.Turn()
	assert.Regexp(t, `(?s)Typed by hand.*Call 555 0100`, previewText(t, chat.Turn()))

	save(handedit.Edit{Base: 3, Files: map[string][]byte{"lib/mine.ts": []byte("export const mine: string = 1;\n")}})
	chat.Turn()
	state := service.State(chat)
	assert.Len(t, state.Versions, 4, "a save that fails is kept, and not repaired")
	assert.Equal(t, 3, state.Preview.Version)
	assert.Empty(t, service.Model.Requests("autofix"))

	for cause, changes := range map[string]map[string][]byte{
		"is protected":      {"package.json": []byte("{}")},
		"holds a key":       {"site.ts": append(bytes.Clone(files["site.ts"]), "// sk_live_"+rand.Text()...)},
		"no change to save": nil,
	} {
		_, err := project.Save(t.Context(), handedit.Edit{Base: 1, Files: changes})
		assert.ErrorContains(t, err, cause)
	}
}

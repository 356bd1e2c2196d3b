package designresearch

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/model/modeltest"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/starter"
	"github.com/eveable/eveable/tools/refero"
	"github.com/eveable/eveable/tools/refero/referotest"
)

var brief = spec.Brief{Plan: spec.Plan{Kind: spec.KindSite, Objective: "A calm botanical shop"}}

func boastful(style string) model.Reply {
	return modeltest.JSON(spec.Design{
		Summary: "s", ApprovalPrompt: "a?", ReferoMcpUsed: true, ComponentGuidance: []spec.ComponentGuidance{}, Risks: []string{},
		References: []spec.Reference{
			{Title: "Made up", URL: "https://made-up.example", Patterns: []string{}},
			{Title: "Made up, with no link", Source: "Refero", Patterns: []string{}},
			{Title: "Made up, with a real link", URL: "https://refero.design/styles/1", Patterns: []string{}},
			{Title: "Editorial", Patterns: []string{}},
			{Patterns: []string{}},
			{Title: referotest.StyleTitle, URL: "https://refero.design/styles/1", Patterns: []string{}},
			{Title: "bold grid", Source: "Awwwards", URL: "https://refero.design/styles", Patterns: []string{}},
		},
		VisualDirection: spec.VisualDirection{Theme: "light"},
		DesignSpec:      spec.DesignSpec{Style: style, Palette: starter.Themes()[0].Palette, Typography: spec.Typography{Heading: "Papyrus"}},
		InformationArchitecture: spec.InformationArchitecture{
			SiteMode: "single_page", Sitemap: []spec.PlannedPage{}, Sections: []spec.PlannedSection{{Priority: "high"}},
		},
	})
}

func TestGuarantee4ReferoIsUsedWhenConfigured(t *testing.T) {
	theme := starter.Themes()[0]
	script := modeltest.NewScript(boastful("no such theme"), boastful(theme.Name))
	design, err := Researcher{Caller: script, Refero: refero.New(referotest.Start(t).Options())}.Propose(t.Context(), brief, nil)
	require.NoError(t, err)
	assert.True(t, design.ReferoMcpUsed)
	assert.Contains(t, script.Requests[0].Messages[0].Text, `"references":[{`)
	assert.Equal(t, []spec.Reference{
		{Title: referotest.StyleTitle, Source: "Refero", URL: "https://refero.design/styles/1", Patterns: []string{}},
		{Title: "bold grid", Source: "Refero", Patterns: []string{}},
	}, design.References, "what the model invented is gone")
	assert.Equal(t, theme.HeadingFont, design.DesignSpec.Typography.Heading)
}

func TestGuarantee4DesignGoesOnWithoutRefero(t *testing.T) {
	refusing := referotest.Start(t).Options()
	refusing.APIKey = "wrong"
	slow := referotest.Start(t).Options()
	slow.Timeout = 1
	for options, wantNotes := range map[refero.Options]int{{}: 0, refusing: 1, slow: 1} {
		notes := 0
		design, err := Researcher{
			Caller: modeltest.NewScript(boastful(starter.Themes()[0].Name)), Refero: refero.New(options), Note: func(string) { notes++ },
		}.Propose(t.Context(), brief, nil)
		require.NoError(t, err)
		assert.False(t, design.ReferoMcpUsed)
		assert.Empty(t, design.References)
		assert.Equal(t, wantNotes, notes)
	}
}

func TestOneCallGivesTheFirstScreenAndTheOtherDirections(t *testing.T) {
	answer := strings.TrimSuffix(boastful("garden").Text, "}") + `,
		"firstScreen": {"headline": " Good plants,\u0007\n at your door ", "navigation": ["Shop", " "], "photo": "ferns.jpg"},
		"alternatives": [{"style": "Supper", "layout": "cover"}]}`
	script := modeltest.NewScript(modeltest.Text(answer))
	revising := brief
	revising.Design = &spec.Design{Directions: []spec.DesignSpec{{Style: "passed-over"}}}
	researcher := Researcher{Caller: script, Refero: refero.New(refero.Options{}), Pictures: []string{"ferns.jpg"}}
	design, err := researcher.Propose(t.Context(), revising, nil)
	require.NoError(t, err)
	assert.Equal(t, &spec.FirstScreen{Headline: "Good plants, at your door", Navigation: []string{"Shop"}, Photo: "ferns.jpg"},
		design.FirstScreen)
	require.Len(t, design.Directions, 1)
	assert.Equal(t, "cover", design.Directions[0].HeroLayout)
	assert.Equal(t, design.DesignSpec.Palette, design.Directions[0].Palette)
	require.Len(t, script.Requests, 1)
	assert.Contains(t, script.Requests[0].Messages[0].Text, `"attachedImages":["ferns.jpg"]`)
	assert.NotContains(t, script.Requests[0].Messages[0].Text, "passed-over")
}

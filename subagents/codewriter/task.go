package codewriter

import (
	"maps"
	"slices"

	"github.com/eveable/eveable/internal/clip"
	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/starter"
	"github.com/eveable/eveable/tools/code"
	"github.com/eveable/eveable/tools/sheetrows"
)

const (
	maxExchanges     = 12
	maxExchangeBytes = 2_000
)

// task is the first message of a job. What stays the same between jobs comes first, for providers' caches.
type task struct {
	Brief        *spec.Brief        `json:"approvedBrief,omitempty"`
	Architecture *spec.Architecture `json:"architectureAsFirstDeclared,omitempty"`
	Features     []spec.Feature     `json:"features,omitempty"`
	Packages     map[string]string  `json:"packages,omitempty"`
	History      []spec.Exchange    `json:"conversation,omitempty"`
	Attachments  []attachment       `json:"attachments,omitempty"`
	Job          string             `json:"job"`
	Request      string             `json:"request,omitempty"`
	Stage        *spec.Stage        `json:"stageToBuild,omitempty"`
	Shortfalls   []string           `json:"knownNotToWork,omitempty"`
}

func (t task) message(reader model.Facts, tree spec.Tree, shown []string, images ...model.Image) model.Message {
	t.History = model.Latest(reader, t.History)
	// The features' plumbing would crowd the app's own files out of the outline, and the handbook says how to use it.
	own := maps.Clone(tree)
	maps.DeleteFunc(own, func(name string, content []byte) bool {
		return starter.ChangesPlumbing(name, content, nil) || sheetrows.HoldsRows(name)
	})
	return model.User(model.JSON(t)+"\n\n"+code.Context(reader, own, shown), images...)
}

// isLast is false for a stage that others follow.
func (t task) isLast() bool {
	return t.Stage == nil || t.Architecture == nil || len(t.Architecture.Stages) == 0 ||
		t.Stage.Title == t.Architecture.Stages[len(t.Architecture.Stages)-1].Title
}

// withFewRows leaves a writer nothing to retype: code loads the rows.
func withFewRows(brief spec.Brief) *spec.Brief {
	brief.Material = slices.Clone(brief.Material)
	for i, document := range brief.Material {
		document.Text, document.Groups, document.Rest, document.Sheets = document.Prose(), nil, "", slices.Clone(document.Sheets)
		for n, sheet := range document.Sheets {
			document.Sheets[n].Sample = sheet.Sample[:min(len(sheet.Sample), spec.FewRows)]
		}
		brief.Material[i] = document
	}
	return &brief
}

// recent is the end of a conversation. The code itself holds what came of the rest.
func recent(history []spec.Exchange) (exchanges []spec.Exchange) {
	for _, exchange := range history[max(0, len(history)-maxExchanges):] {
		exchange.Text = clip.ForModel(exchange.Text, maxExchangeBytes)
		exchanges = append(exchanges, exchange)
	}
	return exchanges
}

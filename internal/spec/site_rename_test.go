package spec_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/eveable/eveable/internal/spec"
)

func TestANewNameReachesEveryMentionAndNothingElse(t *testing.T) {
	for _, c := range []struct{ old, name, text, prose, title string }{
		{"Coper Kettle", "Copper Kettle", "Try Coper Kettle's tea.", "Try Copper Kettle's tea.", "Try Copper Kettle's tea."},
		{"Fern", "Moss", "Fern, fern, Ferns, hi@Fern.uk, Fern.uk. Fern.", "Moss, fern, Ferns, hi@Fern.uk, Fern.uk. Moss.", ""},
		{"Fern", "Moss", "Fern", "Moss", "Moss"},
		{"Fern", "Fern & $1", "Fern & $1, or Fern", "Fern & $1, or Fern & $1", ""},
		{"Fern Ltd", "Fern", "Fern Ltd, formerly Fern Ltd", "Fern, formerly Fern Ltd", "Fern, formerly Fern Ltd"},
		{"青窯", "白窯", "青窯の器", "白窯の器", ""},
	} {
		site := func(prose, title string) spec.Site {
			return spec.Site{
				Name: c.name, Description: prose, Address: &spec.Fact{Text: c.text}, Action: &spec.Link{Label: title, Href: c.text},
				Sections: []spec.Section{{
					Text: prose, Image: &spec.Image{Alt: prose}, Items: []spec.Item{{Title: title, Text: prose, Points: []string{prose}}},
				}},
			}
		}
		if c.title == "" {
			c.title = c.text
		}
		renamed := site(c.text, c.text)
		renamed.Rename(c.old, c.name, "formerly "+c.old)
		assert.Equal(t, site(c.prose, c.title), renamed)
	}
}

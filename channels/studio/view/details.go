package view

import (
	"slices"

	"github.com/eveable/eveable/agent/app"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
)

// detailsAt gives the fields that belong with a block, which are those of the design whose question it is.
func (c *Chat) detailsAt(item *block) (spec.Details, bool) {
	if !c.awaits(item) || item.question.Kind != session.QuestionDesign && item.question.Kind != session.QuestionRevision {
		return spec.Details{}, false
	}
	details, err := app.DetailsOf(c.Project.State)
	return details, err == nil
}

// itemLabels name an item's fields in one kind of list. One with no name is not shown.
type itemLabels struct{ title, value, text string }

func labelsFor(kind spec.SectionKind) itemLabels {
	switch kind {
	case spec.SectionFAQ:
		return itemLabels{"Question", "", "Answer"}
	case spec.SectionTeam:
		return itemLabels{"Person", "", "About them"}
	case spec.SectionTestimonials:
		return itemLabels{"Who said it", "", "Their words"}
	case spec.SectionSteps:
		return itemLabels{"Step", "", "Description"}
	case spec.SectionSchedule:
		return itemLabels{"What", "When", "Description"}
	case spec.SectionFigures:
		return itemLabels{"What", "Figure", "Description"}
	}
	return itemLabels{"Item", "Price", "Description"}
}

var photoPlaces = [][2]string{
	{spec.PhotoTop, "At the top"}, {spec.PhotoGallery, "In the gallery"}, {spec.PhotoLogo, "As the logo"}, {spec.PhotoUnused, "Not used"},
}

// pictureNamed is an attachment's address.
func (p *Project) pictureNamed(name string) string {
	for _, attachment := range slices.Backward(p.State.Talk.Uploads) {
		if attachment.Name == name {
			return p.api("/images/", attachment.ID)
		}
	}
	return ""
}

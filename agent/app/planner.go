package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/eveable/eveable/agent/journal"
	"github.com/eveable/eveable/agent/turn"
	"github.com/eveable/eveable/internal/markdown"
	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/revision"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/sharing"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/subagents/offline"
	"github.com/eveable/eveable/subagents/sitewriter"
)

// messageOf is the turn's input for the built-in planner. With no file of its own, it can mean those that still wait for a place.
func messageOf(ctx context.Context, t *turn.Turn, brief spec.Brief) (offline.Message, error) {
	message := offline.Message{Text: sharing.Unquote(t.Input.Words()), Context: t.Input.Context, Attached: len(t.Input.Attachments) > 0}
	isMeant := func(name string) bool {
		return !message.Attached || slices.ContainsFunc(t.Input.Attachments, func(a session.Attachment) bool { return a.Name == name })
	}
	uploads, err := t.Uploads.Originals(ctx)
	for _, name := range offline.PictureNames(uploads) {
		if isMeant(name) && (brief.Brand == nil || name != brief.Brand.Logo) {
			message.Pictures = append(message.Pictures, name)
		}
	}
	for _, document := range brief.Material {
		if document.Fresh && isMeant(document.Name) {
			message.Documents = append(message.Documents, document)
		}
	}
	return message, err
}

// draft has the built-in planner make or revise the brief's page, or says why it has not. A model that takes over starts from that page.
func (d designer) draft(ctx context.Context, brief *spec.Brief) (why string, err error) {
	if d.HasModel() {
		if brief.Draft != nil {
			brief.SiteSoFar, brief.Draft = &brief.Draft.Site, nil
		}
		return "", nil
	}
	message, err := messageOf(ctx, d.Turn, *brief)
	if err != nil {
		return "", err
	}
	drafted, err := offline.Draft(*brief, message)
	if unsure := new(offline.UnsureError); errors.As(err, &unsure) {
		return unsure.Reason + " You can correct the details on the card, and change anything on the page once it is built.", nil
	} else if limit := new(offline.NeedsModelError); errors.As(err, &limit) {
		return limit.Error(), nil
	}
	*brief = drafted
	return "", err
}

// editByRules is an edit with no model. One that the planner is unsure of leads to that place in the on-page editor.
func (w siteWriter) editByRules(ctx context.Context, source session.Source) (result journal.Result[planned[sitewriter.Edited]], err error) {
	message, err := messageOf(ctx, w.Turn, source.Brief)
	if err != nil {
		return result, err
	}
	site, summary, err := offline.Change(source.Brief, *source.Site, message)
	if unsure := new(offline.UnsureError); errors.As(err, &unsure) {
		editor := fmt.Sprintf("%s/projects/%s?edit=%s", w.Links.Studio(), w.Session.ID, url.QueryEscape(unsure.Place))
		result.Value.NeedsModel = unsure.Reason + " You can [make the change on the page](" + editor + ")."
		result.Output = map[string]string{"status": "unsure", "message": unsure.Reason, "editUrl": editor}
		return result, nil
	}
	return plannedResult(sitewriter.Edited{Site: site, Summary: summary}, err)
}

// DetailsOf gives the fields of the design that awaits approval.
func DetailsOf(state *session.State) (spec.Details, error) {
	if !situation(state).AwaitingApproval || state.Proposal.Brief.Draft == nil {
		return spec.Details{}, refusal.New(http.StatusNotFound, "no design with details is waiting for approval")
	}
	return offline.Details(state.Proposal.Brief), nil
}

// Correction is the event that puts details in the place of those.
func Correction(ctx context.Context, state *session.State, details spec.Details) (event session.DesignCorrected, err error) {
	before, err := DetailsOf(state)
	if err != nil {
		return event, err
	} else if state.Busy() {
		return event, refusal.New(http.StatusConflict, "a message is being worked on, so the details were not saved")
	} else if err := revision.Check(ctx, before); err != nil {
		return event, err
	}
	event.Brief, err = offline.Correct(state.Proposal.Brief, details)
	if err == nil {
		event.Text = describeDesign(event.Brief)
	}
	return event, err
}

// describeDetails is the card's fields, for channels that have only text.
func describeDetails(brief spec.Brief) string {
	if brief.Draft == nil {
		return ""
	}
	details := offline.Details(brief)
	var hours []string
	for _, line := range details.Hours {
		hours = append(hours, line.Days+" "+line.Times)
	}
	var fields []string
	for _, field := range [][2]string{
		{"Name", details.Name}, {"What and where", details.Summary}, {"Address", details.Address}, {"Phone", details.Phone},
		{"Email", details.Email}, {"Hours", strings.Join(hours, "; ")}, {"About", details.About},
	} {
		fields = append(fields, field[0]+": "+cmp.Or(field[1], "not given"))
	}
	for _, list := range details.Lists {
		var items []string
		for _, item := range list.Items {
			items = append(items, strings.TrimSpace(item.Title+" "+item.Value))
		}
		fields = append(fields, list.Heading+": "+cmp.Or(strings.Join(items, "; "), "not given"))
	}
	for _, photo := range details.Photos {
		fields = append(fields, "Picture: "+photo.Upload+" ("+photo.Place+")")
	}
	return "\n\n" + markdown.Paragraphs(markdown.Bulleted("What I understood", fields), markdown.Bulleted("Not used, or only in part",
		brief.Draft.Unread), `To correct something, say it plainly, such as "our address is 4 Mill Lane" or "add a mocha for £3".`)
}

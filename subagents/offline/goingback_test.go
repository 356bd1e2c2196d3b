package offline

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/eveable/eveable/internal/spec"
)

func TestOnlyAWholeOrderGoesBack(t *testing.T) {
	for _, test := range []struct {
		want     string
		version  int
		messages string
	}{
		{spec.IntentUndo, 0, "undo|Undo that!|oops, undo the last change please|can you undo it?|put it back|Go back|undo again|revert\r\n"},
		{spec.IntentUndo, 3, "restore version 3|Go back to v3."},
		{spec.IntentRollback, 0, "roll back|Rollback|roll it back|roll back the live site to the previous version|roll back again"},
		{spec.IntentRollback, 12, "roll back to version 12"},
		{spec.IntentUnpublish, 0, "take it offline|Please take my site down.|unpublish|stop hosting it|take down the website for now"},
		{spec.IntentEdit, 0, "take it down a notch|take the gallery down|don't undo it|undo the colour change|" +
			"add a bacon roll back to the menu|go back to green|do not take it offline"},
		{spec.IntentConversation, 0, "How do I roll back?|where does my Stripe key go?|can I undo a change?|help"},
	} {
		for message := range strings.SplitSeq(test.messages, "|") {
			verdict := Intent(message, spec.Situation{HasApp: true})
			assert.Equal(t, []any{test.want, test.version}, []any{verdict.Intent, verdict.Version}, message)
		}
	}
}

func TestAQuestionAboutHowItStandsIsToldFromOneAboutHowToDoSomething(t *testing.T) {
	for want, messages := range map[bool]string{
		true:  "Is it live?|is my site online yet|What's the address?|what is my site's URL?|Where is it published?|Which version is live?",
		false: "How do I put it online?|what is a placeholder?|Is it free?|where is the address on the page?",
	} {
		for message := range strings.SplitSeq(messages, "|") {
			assert.Equal(t, want, AsksHowItStands(message), message)
		}
	}
}

package offline

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/eveable/eveable/internal/markdown"
	"github.com/eveable/eveable/internal/spec"
)

// theSite is what an owner calls the whole of it.
const theSite = `(?:it|this|everything|(?:the|my|our) (?:live |published |whole )?(?:site|website|page|app))`

// goingBack lists the orders that take something back. Each must be the whole message, and its group is a version's number.
var goingBack = []struct {
	intent string
	order  *regexp.Regexp
}{
	{spec.IntentUndo, order(`(?:undo|revert|go back|(?:change|put) (?:it|that) back)(?: (?:it|that|this|one more|another|` +
		`(?:the |my |that )?(?:last |latest |previous )?(?:change|edit|step|one)))?(?: again| as it was| (?:to )?how it was| too)?`)},
	{spec.IntentUndo, order(`(?:restore|revert to|go back to|return to|undo to) (?:the (?:previous|last) version|(?:version |v)(\d{1,6}))`)},
	{spec.IntentRollback, order(`roll(?: ` + theSite + `| that)? ?-?back(?: ` + theSite + `)?` +
		`(?: again| once more| to (?:the (?:previous|last|earlier) version|(?:version |v)?(\d{1,6})))?`)},
	{spec.IntentUnpublish, order(`(?:take|put|turn|switch) ` + theSite + ` (?:off-? ?line|down|off the (?:web|internet))|` +
		`(?:take (?:down|offline)|un-?publish|stop (?:hosting|publishing)|go offline)(?: ` + theSite + `)?`)},
}

func order(pattern string) *regexp.Regexp {
	const before = `(?:(?:please|ok|okay|no|oops|actually|sorry|now|just|let['’]s|` +
		`(?:can|could|would) (?:you|we)|i (?:want|would like) to)\W+)*`
	return regexp.MustCompile(`(?i)^` + before + `(?:` + pattern + `)(?:\W+(?:please|thanks|thank you|now|for now))*\W*$`)
}

var (
	question = regexp.MustCompile(`(?i)^(?:(?:hi|hello|hey|so|and|ok|okay)[,!.]? ` +
		`)*(?:what|why|how|who|where|when|which|is|are|does|do (?:you|i|we)|did|will|am i|has (?:it|the|my|anyone)|` +
		`(?:can|could|should|may) (?:i|people|anyone|anybody|someone|others|visitors|customers)|` +
		`(?:(?:can|could) you )?(?:explain|tell me))\b`)
	howItStands = regexp.MustCompile(`(?i)^(?:(?:is|has) ` + theSite + ` (?:been |still |already |now )?` +
		`(?:live|online|published|public|up|offline)(?: yet| now)?|` +
		`(?:what|where)(?:['’]?s| is) (?:` + theSite + `(?:['’]s)? |the |its |my )?(?:web |public )?(?:address|url|link|status)` +
		`(?: (?:of|to|for) ` + theSite + `)?|where(?:['’]?s| is) ` + theSite + `(?: published)?|` +
		`(?:what|which) version (?:is|am|are|do|does)\b.*)\W*$`)
	suggestion   = regexp.MustCompile(`(?i)^(?:what|how) about\b`)
	aboutTheSite = regexp.MustCompile(`(?i)\b(?:` + siteNoun + `|it|this|sections?|colou?rs?|fonts?|theme|placeholders?|files?|code|form)\b`)
	publishing   = regexp.MustCompile(`(?i)\b(?:publish|deploy|redeploy|ship|launch|live|production|online)\b`)
	newSite      = regexp.MustCompile(`(?i)\b(?:build|make|create|generate|design|need|want)(?: me| us)? (?:an?|another) (?:[\pL-]+,? ` +
		`){0,4}(?:` + siteNoun + `|app|portfolio)\b|\bstart (?:over|again)\b`)
	withinSite   = regexp.MustCompile(`(?i) (?:on|in|to|at|for|of|across) (?:the|this|my|our) `)
	pleasantries = wordSet(`hi hello hey there good morning afternoon evening thanks thank you so much very cheers great nice cool
		perfect awesome lovely ok okay yes no bye goodbye it this that looks is love i wow test help a lot job work`)
	publishWords = wordSet(`publish deploy redeploy ship launch live production prod online vercel put push take send preview again ` +
		`app ahead promote`)
)

// Intent sorts a message by its wording. It refuses plain abuse only: it cannot judge as a model does.
func Intent(message string, situation spec.Situation) spec.Intent {
	if what := abuseIn(message); what != "" {
		return spec.Intent{
			Intent: spec.IntentUnsafe, Severity: spec.SeverityHigh, Reason: "The request asks for help with " + what + ".", Language: "en",
		}
	}
	verdict := spec.Intent{Allowed: true, Severity: spec.SeverityLow, Language: "en"}
	for _, kind := range goingBack {
		if found := kind.order.FindStringSubmatch(markdown.OneLine(tidy(message))); found != nil {
			verdict.Intent, verdict.Reason = kind.intent, "The message asks to go back."
			verdict.Version, _ = strconv.Atoi(strings.Join(found[1:], "")) // 0 if none is named
			return verdict
		}
	}
	verdict.Intent, verdict.Reason = classify(tidy(message), situation)
	return verdict
}

// IsQuestion reports whether a message asks something, or asks for help.
func IsQuestion(message string) bool {
	message = tidy(message)
	return question.MatchString(message) && !suggestion.MatchString(message) || strings.EqualFold(strings.TrimRight(message, ".!?"), "help")
}

// AsksHowItStands reports whether a message asks if the site is online, where, or in which version.
func AsksHowItStands(message string) bool {
	return howItStands.MatchString(markdown.OneLine(tidy(message)))
}

func classify(message string, situation spec.Situation) (kind, reason string) {
	asksForSite := asksForNewSite(message)
	isQuestion := (IsQuestion(message) || AsksHowItStands(message)) && !asksForSite
	switch {
	case allIn(message, pleasantries):
		return spec.IntentConversation, "The message is a greeting or a remark."
	case isQuestion && situation.HasApp && aboutTheSite.MatchString(message):
		return spec.IntentAnalyze, "The message is a question about the site."
	case isQuestion:
		return spec.IntentConversation, "The message is a question."
	case publishing.MatchString(message) && allIn(message, publishWords, fillerWords) && !negated.MatchString(message):
		return spec.IntentPublish, "The message asks to publish the site."
	case (situation.HasApp || situation.AwaitingApproval) && !asksForSite:
		return spec.IntentEdit, "The message asks for a change."
	}
	return spec.IntentBuild, "The message describes something to build."
}

// asksForNewSite tells "I want a new page" from "I want a map on the page" and "make a darker page".
func asksForNewSite(message string) bool {
	asked := newSite.FindString(message)
	return asked != "" && !withinSite.MatchString(asked) && !allIn(message, styleWords(), fillerWords)
}

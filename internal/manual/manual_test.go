package manual

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/docs"
)

func TestAnOwnersQuestionGetsItsAnswerOrNone(t *testing.T) {
	for inHeading, questions := range map[string]string{
		"Stripe":       "where does my Stripe key go?|WHERE DO I PUT MY STRIPE KEYS|Can I take card payments?",
		"API key":      "where do I put an API key?|Where should secrets go?",
		"contact form": "Where do the contact form's messages go?|can I get messages by email?",
		"own domain":   "Can I use my own domain?|how do I change the address",
		"undo":         "can I undo a change?|How do I restore an old version?",
		"offline":      "how do I take my site down?|Can I unpublish it?",
		"Who can see":  "who can see my site?|Is it private?|Can my friend open it?",
		"go live":      "How do I publish?|how do I put it online?",
		"AI model":     "How do I connect ChatGPT?|where does my OpenAI key go?",
		"cost":         "How much does it cost?|is this free?",
		"download":     "Can I download the code?",
		"What can you": "help|What can you do?",
		"":             "What is the weather in Leeds?|Who won the match?|What rhymes with key?|Why is the header blue?",
	} {
		for question := range strings.SplitSeq(questions, "|") {
			passage, found := Answer(question)
			assert.Equal(t, inHeading != "", found, "%s got %q", question, passage.Heading)
			assert.Contains(t, passage.Heading, inHeading, question)
		}
	}
}

func TestAModelGetsAFewPassagesFromAnyGuide(t *testing.T) {
	found := Search("stripe webhook events", 4)
	require.Len(t, found, 4)
	var text strings.Builder
	for _, passage := range found {
		text.WriteString(passage.Text)
	}
	assert.Contains(t, text.String(), "/api/stripe-webhook")
	assert.NotContains(t, text.String(), ".md")
	assert.Less(t, text.Len(), 5*maxPassageBytes)
	assert.Empty(t, Search("zzzz", 4))
}

func TestThePlainPageNamesOnlyRealScreensAndNoSetting(t *testing.T) {
	jargon := regexp.MustCompile(`[A-Z]{2,}_[A-Z]+|(?i)\b(?:gates?|autofix|commits?|deploy\w*|sandbox)\b`)
	for _, passage := range read(docs.Manual) {
		if passage.Page == plainPage {
			assert.NotRegexp(t, jargon, passage.Heading+" "+passage.Text)
			assert.NotRegexp(t, `\*\*\s+tab\b`, Linked(passage.Text, "http://studio.test", "p"), passage.Heading)
		}
	}
	assert.Equal(t, "In the [Publishing tab](http://s/projects/p/deployments), a New tab or [Settings](http://s/settings).",
		Linked("In the **Publishing** tab, a New tab or **Settings**.", "http://s", "p"))
}

func TestAPageIsCutAtItsHeadingsAndLosesNoLine(t *testing.T) {
	assert.Equal(t, []Passage{{"p", "One", "```sh\n# a comment\n```"}, {"p", "Two", "See this, or [that](https://example.com)."}},
		split("p", "# One\r\n```sh\r\n# a comment\r\n```\r\n## Two\r\nSee [this](other.md#part), or [that](https://example.com)."))
	random, lines := rand.New(rand.NewPCG(1, 2)), []string{"## A\n", "```\n", "\n", "word\n", strings.Repeat("long ", 200) + "word\n"}
	for range 200 {
		var page, kept strings.Builder
		for range 30 {
			page.WriteString(lines[random.IntN(len(lines))])
		}
		for _, passage := range split("p", page.String()) {
			kept.WriteString(passage.Text)
		}
		require.Equal(t, strings.Count(page.String(), "word"), strings.Count(kept.String(), "word"))
	}
}

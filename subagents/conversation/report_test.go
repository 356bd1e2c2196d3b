package conversation

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/model/modeltest"
)

func TestAReportCannotClaimSuccessOrChangeAnAddress(t *testing.T) {
	lines := []string{"- Preview: http://a.localhost:2000", "- Set `VERCEL_TOKEN`."}
	good := Report{Response: "Eine Seite.", Lines: []string{"- Vorschau: http://a.localhost:2000。", "- `VERCEL_TOKEN` setzen."}}
	for _, bad := range []Report{
		{Response: "Your site is now live!"},
		{Response: "I've deployed it."},
		{Response: "Siehe https://made-up.example"},
		{Response: "Eine Seite.", Lines: good.Lines[:1]},
		{Response: "Eine Seite.", Lines: []string{"- Vorschau: http://b.localhost:2000", good.Lines[1]}},
		{Response: "Eine Seite.", Lines: []string{good.Lines[0], "- Token setzen."}},
	} {
		script := modeltest.NewScript(modeltest.JSON(bad), modeltest.JSON(good))
		report, err := Write(t.Context(), script, ReportInput{Task: Summarise, Language: "de", Lines: lines})
		require.NoError(t, err)
		assert.Equal(t, good, report, "%v", bad)
	}
}

func TestEnglishLinesAreNotTheModelsToReword(t *testing.T) {
	script := modeltest.NewScript(modeltest.JSON(Report{Response: "A page with live music dates.", Lines: []string{"All fine."}}))
	report, err := Write(t.Context(), script, ReportInput{Task: Summarise, Language: "en-GB", Lines: []string{"The build failed."}})
	require.NoError(t, err)
	assert.Equal(t, []string{"The build failed."}, report.Lines)
}

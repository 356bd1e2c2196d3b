package securityreview

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/starter"
)

func TestInputMayReachTheKitsDownloadsConfirmationsAndMarkdown(t *testing.T) {
	tree := starterApp(t)
	tree["app/card/route.ts"] = []byte(`import { csvResponse } from "@/lib/csv";
import { flash } from "@/lib/flash";
import { pdfResponse } from "@/lib/pdf";

export async function GET(request: Request) {
  const name = new URL(request.url).searchParams.get("name") ?? "";
  await flash(name);
  if (name.length > 9) return csvResponse(name + ".csv", [[name]]);
  return pdfResponse(name + ".pdf", { title: name, language: name, blocks: [{ text: name }] });
}`)
	tree["app/card/view/page.tsx"] = []byte(`import { Markdown } from "@/components/ui/markdown";

export default async function Card({ searchParams }: { searchParams: Promise<{ text: string }> }) {
  return <Markdown>{(await searchParams).text}</Markdown>;
}`)
	assert.Empty(t, Run(t.Context(), tree, nil).Findings)
}

func TestAFieldThatIsUsedOftenIsJudgedByTheNameThatEachUseGivesIt(t *testing.T) {
	page := func(before, searched string) spec.Tree {
		tree := starterApp(t)
		tree["app/page.tsx"] = fmt.Appendf(nil, `import { DateField } from "@/components/ui/date-field";
export default function Page() {
  return <main><form method="post">%s</form><form><DateField label="Day" name="%s" /></form></main>;
}`, strings.Repeat(`<DateField label="Day" name="`+before+`" />`, 200), searched)
		return starter.Completed(tree)
	}
	review := Run(t.Context(), page("birthDate", "day"), nil)
	assert.True(t, review.Passed(), review.Failure())
	assert.Equal(t, "form-in-url", onlyFinding(t, page("day", "birthDate")).Rule)
}

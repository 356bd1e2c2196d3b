package securityreview

import (
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"strings"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/tools/securityreview/rule"
)

// WriteText prints a review for a person.
func WriteText(out io.Writer, review spec.SecurityReview) error {
	var text strings.Builder
	for _, f := range review.Findings {
		verdict := f.Severity
		if f.Accepted {
			verdict = "accepted"
		}
		fmt.Fprintf(&text, "%s:%d: %s: %s [%s %s]\n    %s\n    Fix: %s\n\n",
			oneLine(f.File, maxIssueRunes), f.Line, verdict, f.Issue, f.Rule, f.Fingerprint, f.Evidence, f.Recommendation)
	}
	for _, note := range review.HardeningNotes {
		fmt.Fprintf(&text, "Note: %s\n", oneLine(note, maxIssueRunes))
	}
	_, err := fmt.Fprintln(out, text.String()+review.Summary)
	return err
}

// WriteJSON prints a review as the tool's result.
func WriteJSON(out io.Writer, review spec.SecurityReview) error { return encode(out, review) }

// WriteSARIF prints a review as SARIF 2.1.0, for code scanning services.
func WriteSARIF(out io.Writer, review spec.SecurityReview) error {
	type object = map[string]any
	scores := map[string]string{spec.SeverityCritical: "9.5", spec.SeverityHigh: "8.0", spec.SeverityMedium: "5.5"}
	rules, results := []object{}, []object{}
	for _, r := range rule.All {
		rules = append(rules, object{
			"id": r.ID, "shortDescription": object{"text": r.Title}, "help": object{"text": r.Fix},
			"properties": object{"tags": []string{"security", r.Category}, "security-severity": scores[r.Severity]},
		})
	}
	for _, f := range review.Findings {
		result := object{
			"ruleId": f.Rule, "level": "error", "message": object{"text": f.Issue + " " + f.Recommendation},
			"partialFingerprints": object{"eveable/v1": f.Fingerprint},
			"locations": []object{{"physicalLocation": object{
				"artifactLocation": object{"uri": (&url.URL{Path: f.File}).String()},
				"region":           object{"startLine": f.Line, "snippet": object{"text": f.Evidence}},
			}}},
		}
		if f.Accepted {
			result["suppressions"] = []object{{"kind": "external", "status": "accepted"}}
		}
		results = append(results, result)
	}
	return encode(out, object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0",
		"runs": []object{{"tool": object{"driver": object{"name": "eveable", "rules": rules}}, "results": results}},
	})
}

func encode(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

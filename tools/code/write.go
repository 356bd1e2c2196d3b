package code

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/clip"
	"github.com/eveable/eveable/internal/toolloop"
)

const writeDescription = `Create a file, or overwrite one, with its complete content. A comment in place of code ("rest unchanged") ` +
	`is refused. For a small change to an existing file use replace_in_file.`

type writeArguments struct {
	Path           string   `json:"path" jsonschema:"minLength=1" jsonschema_description:"Relative to the project, such as app/page.tsx."`
	Content        string   `json:"content"`
	Purpose        string   `json:"purpose,omitempty" jsonschema_description:"What the file is for, in a few words."`
	RemovesExports []string `json:"removesExports,omitempty" jsonschema_description:"When overwriting: the exports that you drop on purpose. Dropping any other is refused."`
}

// Write is the write_file tool.
func Write(draft *Draft) toolloop.Tool {
	return toolloop.NewTool("write_file", writeDescription, func(_ context.Context, arguments writeArguments) (toolloop.Result, error) {
		name := relative(arguments.Path)
		change := Change{Path: name, Before: draft.tree[name], After: SavedLike(draft.tree[name], arguments.Content)}
		result := draft.save(change, func() error { return checkWhole(change, arguments.RemovesExports) })
		if !result.Failed && arguments.Purpose != "" {
			draft.purposes[name] = arguments.Purpose
		}
		return result, nil
	})
}

// checkWhole refuses content that is less than the whole file.
func checkWhole(change Change, removesExports []string) error {
	content := Plain(change.After)
	if strings.TrimSpace(content) == "" && len(change.Before) > 0 {
		return errors.New("the content is empty; to remove a file use delete_file")
	}
	if fault := checkSyntax(change.Path, content); fault != nil && fault.unfinished {
		return fmt.Errorf("the content stops mid-file or leaves something open (%s); send the whole file, and split it if it is long", fault)
	}
	dropped := slices.DeleteFunc(DroppedExports(change), func(name string) bool { return slices.Contains(removesExports, name) })
	if len(dropped) > 0 {
		return fmt.Errorf("the new content drops these exports: %s; keep them, or name them in removesExports if they are to go",
			strings.Join(dropped, ", "))
	}
	return nil
}

// save applies a change that passes check, and words the outcome.
func (d *Draft) save(change Change, check func() error) toolloop.Result {
	if change.Before != nil && bytes.Equal(change.Before, change.After) {
		return toolloop.Fail("Nothing changed: %s already holds exactly this.", change.Path)
	}
	content := Plain(change.After)
	problem := d.rules[0](change)
	if problem == nil {
		if line := findElision(change.Path, Plain(change.Before), content); line != "" {
			problem = fmt.Errorf("the line %q stands in for code, which would be lost; write every line out, or change only a passage with "+
				"replace_in_file", clip.ForModel(line, maxSearchHitBytes))
		}
	}
	if problem == nil {
		problem = check()
	}
	if problem == nil {
		problem = d.Apply(change.Path, change.After)
	}
	if problem != nil {
		return toolloop.Fail("Refused, and %s is as it was: %v.", change.Path, problem)
	}
	if fault := checkSyntax(change.Path, content); fault != nil {
		return toolloop.OK("Saved %s, but it does not parse: %s. Correct that.", change.Path, fault)
	}
	return toolloop.OK("Saved %s.", change.Path)
}

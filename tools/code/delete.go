package code

import (
	"context"

	"github.com/eveable/eveable/internal/toolloop"
)

const deleteDescription = `Delete one file that the app no longer needs.`

type deleteArguments struct {
	Path string `json:"path" jsonschema:"minLength=1"`
}

// Delete is the delete_file tool.
func Delete(draft *Draft) toolloop.Tool {
	return toolloop.NewTool("delete_file", deleteDescription, func(_ context.Context, arguments deleteArguments) (toolloop.Result, error) {
		name := relative(arguments.Path)
		if _, exists := draft.tree[name]; !exists {
			return toolloop.Fail("Nothing was deleted: %v.", draft.missing(name)), nil
		}
		if problem := draft.Apply(name, nil); problem != nil {
			return toolloop.Fail("Refused: %v.", problem), nil
		}
		draft.purposes[name] = "Removed"
		return toolloop.OK("Deleted %s.", name), nil
	})
}

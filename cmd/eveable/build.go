package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/eveable/eveable/channels/api"
	"github.com/eveable/eveable/channels/client"
	"github.com/eveable/eveable/channels/terminal"
	"github.com/eveable/eveable/internal/session"
)

type buildFlags struct {
	yes    bool
	out    string
	images []string
}

func buildCommand() *cobra.Command {
	var flags buildFlags
	command := &cobra.Command{
		Use:   "build PROMPT",
		Short: "Design, build, check and preview an app",
		Long: "Design, build, check and preview an app. The PROMPT - is read from standard input.\n" +
			"A healthy preview counts as done, whether or not it could be deployed." + exitCodesHelp,
		Example:           `  eveable build --yes --out site "A one-page site for a plant shop called Fern & Co"`,
		Args:              takes(1, math.MaxInt),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	command.Flags().BoolVarP(&flags.yes, "yes", "y", false, "approve the design; never answers a question about publishing or spending")
	command.Flags().StringVarP(&flags.out, "out", "o", "", "write the source to this new or empty `DIR`")
	imageFlag(command, &flags.images)
	return onConsole(command, toWork, flags.run)
}

func imageFlag(command *cobra.Command, paths *[]string) {
	command.Flags().StringArrayVarP(paths, "image", "i", nil, "attach a `FILE`: a picture, a PDF, Word, Excel, CSV or text; may be repeated")
}

func (f *buildFlags) run(ctx context.Context, c *console, args []string) error {
	message, err := f.message(c.command.InOrStdin(), args)
	if err != nil {
		return misuse(err)
	}
	if err := c.introduce(ctx); err != nil {
		return err
	}
	if err := f.converse(ctx, c, message); err != nil {
		c.leave()
		return err
	}
	verdict := c.verdict()
	if verdict != nil && exitOf(verdict).code != exitPartial {
		return c.finish(verdict)
	}
	if f.out != "" {
		if _, err := c.save(ctx, c.Session.ID, c.Session.Version, f.out); err != nil {
			return c.finish(err)
		}
	}
	if c.service.serving() && terminal.IsTerminal(c.command.OutOrStdout()) && !c.asJSON {
		c.holdPreview(ctx)
	}
	return c.finish(verdict)
}

// message checks all that can be checked before any work is done.
func (f *buildFlags) message(stdin io.Reader, args []string) (message api.Message, err error) {
	if f.out != "" {
		if err := client.CheckDestination(f.out); err != nil {
			return message, err
		}
	}
	message.Text = strings.Join(args, " ")
	if message.Text == "-" {
		read, err := io.ReadAll(io.LimitReader(stdin, session.MaxTextBytes+1))
		if err != nil {
			return message, err
		}
		message.Text = string(read)
	}
	if len(message.Text) > session.MaxTextBytes {
		return message, fmt.Errorf("the prompt is longer than %d bytes", session.MaxTextBytes)
	}
	message.Text = strings.TrimSpace(strings.NewReplacer("\ufeff", "", "\r\n", "\n").Replace(message.Text))
	if message.Text == "" {
		return message, errors.New("the prompt is empty; say what to build")
	}
	message.Uploads, err = client.ReadImages(f.images...)
	return message, err
}

func (f *buildFlags) converse(ctx context.Context, c *console, message api.Message) error {
	if err := c.Say(ctx, message); err != nil {
		return err
	}
	if question := c.Awaiting(); f.yes && question != nil && question.Kind == session.QuestionDesign {
		c.ShowLead()
		c.Screen.Note("The design is approved by --yes.")
		if err := c.Choose(ctx, session.OptionApprove); err != nil {
			return err
		}
	}
	// A script that says --yes must not wait on an input that nobody writes to.
	return c.settle(ctx, !f.yes || c.attended())
}

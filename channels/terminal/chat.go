package terminal

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/eveable/eveable/channels/api"
	"github.com/eveable/eveable/channels/client"
	"github.com/eveable/eveable/internal/refusal"
)

const chatHelp = "Ctrl-C stops a turn, and /retry goes on with it. /repair goes on repairing. " +
	"/attach PATH adds a picture or a document to the next message. /quit or Ctrl-D leaves."

// Chat converses until the user leaves. The images go with the first message.
func (d *Dialogue) Chat(ctx context.Context, images []api.Upload) error {
	d.Screen.Note(chatHelp)
	if d.WorkspaceID != "" {
		d.Screen.Say("What shall we change?")
	} else if d.Session.ID == "" {
		d.Screen.Say("What shall we build?")
	}
	d.showWhatIsNext()
	for {
		entry, err := d.Keyboard.Read(ctx)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch command, argument, _ := strings.Cut(entry, " "); command {
		case "/quit", "/exit":
			return nil
		case "/help":
			d.Screen.Note(chatHelp)
		case "/attach", "/image":
			images = d.attach(images, argument)
		default:
			images, err = d.enter(ctx, entry, images)
			if err != nil {
				return err
			}
		}
	}
}

func (d *Dialogue) attach(images []api.Upload, path string) []api.Upload {
	// A terminal quotes the path of a file that is dropped on it, or escapes its spaces.
	path = strings.ReplaceAll(strings.Trim(path, ` '"`), `\ `, " ")
	if path == "" {
		d.Screen.Say("Name the file, as in: /attach logo.png")
		return images
	}
	read, err := client.ReadImages(path)
	if err != nil {
		d.Screen.Say("Not attached: %v", err)
		return images
	}
	d.Screen.Note("%s goes with your next message.", read[0].Name)
	return slices.Concat(images, read)
}

// enter sends an answer or a message, and gives the images that have yet to go.
func (d *Dialogue) enter(ctx context.Context, entry string, images []api.Upload) (left []api.Upload, err error) {
	if entry == "/retry" && d.Session.ID == "" {
		d.Screen.Note("There is nothing to try again yet.")
		return images, nil
	}
	question := d.Session.Question
	if question == nil {
		question = &api.Question{}
	}
	if entry == "/retry" {
		left, err = images, d.Run(ctx, func() (api.Accepted, error) { return d.Client.Retry(ctx, d.Session.ID) })
	} else if optionID, ok := optionFor(question, entry); ok {
		left, err = images, d.Choose(ctx, optionID)
	} else if missesOptions(question, entry) {
		d.Screen.Note("Enter a number from 1 to %d.", len(question.Options))
		return images, nil
	} else if command, met, _ := strings.Cut(entry, " "); command == "/repair" {
		left, err = images, d.Repair(ctx, api.Repair{Error: met})
	} else {
		err = d.Say(ctx, api.Message{Text: entry, Uploads: images})
	}
	if refused, ok := errors.AsType[*refusal.Error](err); ok {
		d.Screen.Say("Not sent: %v", refused)
		d.Session.Error = nil
		d.interrupted.Store(false)
	} else if err != nil {
		return nil, err
	}
	d.showWhatIsNext()
	return left, nil
}

func (d *Dialogue) showWhatIsNext() {
	if d.Cancelled() {
		d.Screen.Say("Stopped. Say what to do differently.")
	} else if d.Session.Error != nil {
		d.Screen.print(d.Screen.paint(red, "The turn failed: ") + Clean(d.Session.Error.Message))
	}
	if d.Session.Question != nil {
		d.ShowQuestion()
	}
	if d.Session.CanRetry {
		d.Screen.Note("Enter /retry to go on from where it stood.")
	}
}

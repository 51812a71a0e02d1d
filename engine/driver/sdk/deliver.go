package sdk

import (
	"context"
	"crypto/sha256"
	"os"
	"slices"

	"github.com/google/uuid"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/stream"
	"kaiwu/engine/driver"
	"kaiwu/engine/driver/headless"
)

// Deliver implements driver.Process.
func (c *claude) Deliver(ctx context.Context, message driver.Message) error {
	f := headless.NewFlight(message)
	if f.Rewinds() {
		return c.offerRewind(ctx, f)
	}
	var images []stream.Image
	for _, image := range message.Extras.Images() {
		data, err := os.ReadFile(image.Path)
		if err != nil {
			return api.ImageNotTaken.With(api.Args{Name: image.Name})
		}
		images = append(images, stream.Image{MediaType: image.Image, Data: data})
	}
	f.ID = attemptID(message.ID)
	err := driver.ErrNotNow
	c.Update(func() {
		// Claude would pass a command that it does not know on to the model.
		if f.Command != "" && !slices.Contains(c.commands, f.Command) {
			err = api.UnknownCommand.With(api.Args{Value: f.Command})
		} else {
			err = c.TakeOff(f)
		}
	})
	if err == nil && c.write(stream.UserLine(f.ID, f.Text, images...)) != nil {
		c.Update(func() { c.Land(f, driver.Returned, nil) })
		return driver.ErrNotNow
	}
	return err
}

// attemptID is new for each attempt, or Claude would not run a retry. It begins with
// recordPrefix, so that the message's record can be found from the message's id.
func attemptID(message string) string {
	prefix := recordPrefix(message)
	return prefix + uuid.NewString()[len(prefix):]
}

func recordPrefix(message string) string {
	sum := sha256.Sum256([]byte(message))
	return uuid.UUID(sum[:16]).String()[:len("xxxxxxxx-xxxx")]
}

// Interrupt implements driver.Process. It returns when the turn has ended.
func (c *claude) Interrupt(ctx context.Context, forMessage bool) error {
	if forMessage {
		c.AwaitAsked(ctx)
		c.takeBackQueue(ctx)
	}
	ended := 0
	c.Update(func() { ended = c.TurnsEnded() })
	if _, err := ask(ctx, c, stream.Interrupt()); err != nil {
		return err
	}
	return c.Await(ctx, answerPatience, func() bool { return c.TurnsEnded() > ended || !c.InTurn() })
}

func (c *claude) takeBackQueue(ctx context.Context) {
	var waiting []*headless.Flight
	c.Update(func() { waiting = c.Flights() })
	// Newest first: if the turn ends meanwhile, those that run are still in order.
	for _, f := range slices.Backward(waiting) {
		if taken, _ := ask(ctx, c, stream.TakeBack(f.ID)); taken.Done {
			c.Update(func() { c.Land(f, driver.Returned, nil) })
		}
	}
}

package sdk

import (
	"context"
	"os"
	"slices"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/stream"
	"kaiwu/engine/driver"
	"kaiwu/engine/driver/headless"
)

// leavePatience is how long Claude gets to give back its queue and record its prompt before it is ended.
const leavePatience = 2 * time.Second

// Deliver implements driver.Process.
func (c *claude) Deliver(ctx context.Context, message driver.Message) error {
	handed := headless.Prepare(message)
	if handed.Command == stream.RewindCommand {
		return c.offerRewind(ctx, handed)
	}
	var images []stream.Image
	for _, image := range message.Extras.Images() {
		data, err := os.ReadFile(image.Path)
		if err != nil {
			return api.ImageNotTaken.With(api.Args{Name: image.Name})
		}
		images = append(images, stream.Image{MediaType: image.Image, Data: data})
	}
	err := driver.ErrNotNow
	c.Update(func() {
		// Claude would pass a command that it does not know on to the model.
		if handed.Command != "" && !slices.Contains(c.commands, handed.Command) {
			err = api.UnknownCommand.With(api.Args{Value: handed.Command})
		} else {
			err = c.Hand(handed)
		}
	})
	if err == nil && c.write(stream.UserLine(handed.Name, handed.Text, images...)) != nil {
		c.Update(func() { c.WithdrawMessage(message.ID) })
		return driver.ErrNotNow
	}
	return err
}

// Interrupt implements driver.Process. It returns when the turn has ended.
func (c *claude) Interrupt(ctx context.Context, forMessage bool) error {
	if forMessage {
		c.AwaitAsked(ctx)
		c.takeBackQueue(ctx)
	}
	ended := 0
	c.Update(func() { ended = c.Turns.Ended() })
	if _, err := ask(ctx, c, stream.Interrupt()); err != nil {
		return err
	}
	return c.Await(ctx, answerPatience, func() bool { return c.Turns.Ended() > ended || !c.Turns.Running() })
}

// Stop implements driver.Process.
func (c *claude) Stop(ctx context.Context) error {
	c.settleMessages()
	return c.Claude.Stop(ctx)
}

// Leave implements driver.Process.
func (c *claude) Leave() {
	c.settleMessages()
	c.Claude.Leave()
}

// settleMessages comes before an orderly end, so that each message has either run or is certain not to.
// A Claude that is told to end may still begin on its queue, or leave no proof that it did not.
func (c *claude) settleMessages() {
	ctx, cancel := context.WithTimeout(context.Background(), leavePatience)
	defer cancel()
	c.takeBackQueue(ctx)
	// A message that Claude has started cannot be taken back, so it gets the time to reach the transcript and the model.
	_ = c.Await(ctx, leavePatience, func() bool { return !c.Turns.AwaitsRecord() })
	c.AwaitAsked(ctx)
}

func (c *claude) takeBackQueue(ctx context.Context) {
	// Newest first: if the turn ends meanwhile, those that run are still in order.
	for _, message := range slices.Backward(c.Observer.Recall()) {
		if taken, _ := ask(ctx, c, stream.TakeBack(headless.NameOf(message))); taken.Done {
			c.Update(func() { c.WithdrawMessage(message.ID) })
		}
	}
}

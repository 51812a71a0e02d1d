package terminal

import (
	"context"
	"log/slog"
	"os"
	"strings"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/screen"
	"kaiwu/engine/driver"
	"kaiwu/hosts/process"
	"kaiwu/hosts/relay"
)

const (
	// stopPatience is how long the relay gets to end Claude before its host is closed under it.
	stopPatience = 10 * time.Second
	// lastWordsLines is how much of the last screen an error quotes.
	lastWordsLines = 8
)

// Stop implements driver.Process.
func (c *claude) Stop(ctx context.Context) error {
	c.update(func() { c.end(driver.Exit{}) })
	select {
	case <-c.ctx.Done():
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// end makes Claude exit, to be reported as exit says.
func (c *claude) end(exit driver.Exit) {
	if c.ending != nil {
		return
	}
	c.ending, c.ready = &exit, false
	go func() {
		ctx, cancel := context.WithTimeout(c.ctx, stopPatience)
		defer cancel()
		var client *relay.Client
		c.await(ctx, stopPatience, func() bool { client = c.relay; return client != nil || c.link.problem != nil })
		if client != nil && client.Stop(ctx) == nil {
			<-ctx.Done() // the exit arrives like any other
		}
		c.finish(nil)
	}()
}

// Leave implements driver.Process.
func (c *claude) Leave() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.cancel()
	c.files.close()
}

// disown ends the session in this home, and touches neither its Claude nor its terminal, which are another home's.
func (c *claude) disown() {
	var exit driver.Exit
	if c.handle.Terminal.Relay().Alive() {
		exit.Problem = api.RunsElsewhere.Err()
	}
	_ = os.RemoveAll(c.runtime.Home.SessionDir(c.session))
	c.observer.Exited(exit)
	c.cancel()
}

// finish ends what is left of Claude and its terminal, and reports that. So it is only for a relay that has
// ended, and for a stop that was asked for. exit is nil if the relay did not say how Claude ended.
func (c *claude) finish(exit *relay.Exit) { c.link.finishing.Do(func() { c.windUp(exit) }) }

func (c *claude) windUp(exit *relay.Exit) {
	if c.ctx.Err() != nil {
		return
	}
	if exit == nil {
		if left, err := relay.ReadExit(c.runtime.exitFile(c.session)); err == nil {
			exit = &left
		}
	}
	// A Claude whose relay was killed is still writing its last records.
	look(c, func() process.ID { return c.process }).End(c.ctx, stopPatience)
	look(c, func() process.ID { return c.files.process }).End(c.ctx, stopPatience) // below a launcher script
	c.cleanUp()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ctx.Err() != nil {
		return
	}
	// The last records may be receipts.
	if c.files.reader == nil {
		c.openConversation(c.conversation, c.transcriptPath)
	}
	c.readTranscript()
	c.settleAtExit()
	c.observer.Exited(c.describeExit(exit))
	c.cancel()
	c.files.close()
}

func (c *claude) cleanUp() {
	ctx, cancel := context.WithTimeout(context.Background(), stopPatience)
	defer cancel()
	if err := c.handle.Terminal.Close(ctx); err != nil {
		slog.Warn("closing a terminal", "session", c.session, "error", err)
	}
	_ = os.RemoveAll(c.runtime.Home.SessionDir(c.session))
}

func (c *claude) describeExit(exit *relay.Exit) driver.Exit {
	switch {
	case c.ending != nil:
		return *c.ending
	case exit == nil && c.relay == nil && c.adopted:
		return driver.Exit{} // such as after a reboot
	case exit == nil:
		return driver.Exit{Failed: true, Problem: api.ClaudeLost.Err(), LastScreen: c.frame.Grid.Text()}
	case !c.hooksHeard && c.dialog.lastKind == screen.Trust && !c.dialog.boxSeen:
		return driver.Exit{Problem: api.TrustRejected.Err()}
	case exit.Code == 0 && (c.hooksHeard || c.adopted || c.dialog.lastKind != ""):
		return driver.Exit{}
	}
	problem := api.ClaudeExited.With(api.Args{Count: exit.Code, Detail: lastWords(exit.Screen)})
	return driver.Exit{Failed: true, Problem: problem, LastScreen: exit.Screen}
}

func lastWords(screen string) string {
	var lines []string
	for line := range strings.Lines(screen) {
		if line = strings.TrimSpace(line); strings.Trim(line, "─") != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines[max(0, len(lines)-lastWordsLines):], "\n")
}

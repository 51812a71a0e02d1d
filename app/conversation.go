package app

import "kaiwu/engine/api"

// Conversations takes what the user says to sessions: messages, answers and changes of controls.
type Conversations struct {
	engine *connection
	memory *memory
	// lastCall holds, for each session, a channel that closes when the engine has taken its latest message or control.
	lastCall map[string]chan struct{}
}

// inOrder runs work in the background, after all earlier work for the same session.
func (c *Conversations) inOrder(session string, work func() error, done func(error)) {
	before, finished := c.lastCall[session], make(chan struct{})
	c.lastCall[session] = finished
	c.engine.background(func() error {
		defer close(finished)
		if before != nil {
			<-before
		}
		return work()
	}, done)
}

// send stores a message for a session. Until the engine has it, it is saved as a draft.
func (c *Conversations) send(message api.Message, done func(id string, err error)) {
	var id string
	c.memory.setSending(&message, true)
	session, _ := c.engine.Session(message.Session)
	// A session that stopped with the engine needs the user's environment to resume. While the engine is away, any may have.
	mayResume := session.Dormant || !c.engine.online()
	c.inOrder(message.Session, func() (err error) {
		if mayResume {
			message.Caller = new(c.engine.caller())
		}
		id, err = c.engine.client.SendText(c.engine.ctx, message)
		return err
	}, func(err error) {
		c.memory.setSending(&message, false)
		done(id, err)
	})
}

// Set changes a session's model, effort or mode before any message that is sent after it.
func (c *Conversations) Set(controls api.SetControls, done func(error)) {
	c.inOrder(controls.Session, func() error {
		_, err := api.Set.Call(c.engine.ctx, c.engine.client, controls)
		return err
	}, done)
}

// Answer settles a request.
func (c *Conversations) Answer(answer api.AnswerRequest, done func(error)) {
	call(c.engine, api.Reply, answer, done)
}

// EditQueue changes a pending message.
func (c *Conversations) EditQueue(edit api.QueueEdit, done func(error)) {
	call(c.engine, api.EditQueue, edit, done)
}

// Interrupt aborts the turn.
func (c *Conversations) Interrupt(session string) {
	call(c.engine, api.Interrupt, api.Ref{Session: session}, c.engine.Report)
}

// Commands lists a session's slash commands.
func (c *Conversations) Commands(session string, found func([]api.Command)) {
	fetch(c.engine, api.ListCommands, api.Ref{Session: session}, func(commands []api.Command, _ error) { found(commands) })
}

// Files lists the paths that what was typed after an @ may mean.
func (c *Conversations) Files(query api.FileQuery, found func([]string)) {
	fetch(c.engine, api.CompleteFile, query, func(paths []string, _ error) { found(paths) })
}

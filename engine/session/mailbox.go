package session

import "sync"

// mailbox runs steps in order, on a goroutine that exists only while there are any.
type mailbox struct {
	afterSteps func()

	mu      sync.Mutex
	steps   []func()
	running bool
}

// post never blocks.
func (m *mailbox) post(step func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.steps = append(m.steps, step)
	if !m.running {
		m.running = true
		go m.drain()
	}
}

func (m *mailbox) drain() {
	for steps := m.take(); len(steps) > 0; steps = m.take() {
		for _, step := range steps {
			step()
		}
		m.afterSteps()
	}
}

func (m *mailbox) take() []func() {
	m.mu.Lock()
	defer m.mu.Unlock()
	steps := m.steps
	m.steps, m.running = nil, len(steps) > 0
	return steps
}

package app

import (
	"cmp"
	"encoding/json"
	"errors"
	"hash/fnv"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"kaiwu/app/pane"
	"kaiwu/engine/api"
	"kaiwu/engine/homedir"
)

const (
	// saveDelay gathers a burst of typing into one write.
	saveDelay   = 500 * time.Millisecond
	keptFolders = 8
)

// memory is what the app keeps for itself between runs.
type memory struct {
	path  string
	blank bool // there was no file

	writing sync.Mutex
	mu      sync.Mutex
	kept    remembered
	saving  *time.Timer
	// sending are on their way to the engine. They are saved as drafts, in case the app ends first.
	sending []*api.Message
}

type remembered struct {
	onShow
	Drafts     map[string]string     `json:"drafts"`
	Folders    map[string]time.Time  `json:"folders"` // when a session was last started there
	Unread     map[string]int        `json:"unread"`
	Attached   map[string][]string   `json:"attached"`
	PassedOn   map[string][]uint64   `json:"passed_on"` // digests of each run's results and findings
	Panes      map[string]pane.State `json:"panes"`
	PaneLayout pane.Layout           `json:"pane_layout"`
}

// onShow is what the main window shows. The panels are those of the selected session.
type onShow struct {
	Selected        string `json:"selected"`
	Beside          string `json:"beside,omitempty"`
	SelectedOnRight bool   `json:"selected_on_right,omitempty"`
	ChangesOpen     bool   `json:"changes_open"`
	SideOpen        bool   `json:"side_open"`
}

func recall(home homedir.Home) *memory {
	m := &memory{path: filepath.Join(home.Data, "desktop-state.json")}
	m.kept = remembered{
		Drafts: map[string]string{}, Folders: map[string]time.Time{}, Unread: map[string]int{},
		Attached: map[string][]string{}, PassedOn: map[string][]uint64{}, Panes: map[string]pane.State{},
	}
	saved, err := os.ReadFile(m.path)
	if err == nil {
		err = json.Unmarshal(saved, &m.kept)
	}
	if m.blank = errors.Is(err, fs.ErrNotExist); err != nil && !m.blank {
		slog.Warn("the saved drafts could not be read", "path", m.path, "error", err)
	}
	return m
}

// Only the UI thread changes kept, so it reads without the lock.

func (m *memory) Draft(session string) string { return m.kept.Drafts[session] }

func (m *memory) SetDraft(session, draft string) {
	if draft == m.Draft(session) {
		return
	}
	m.change(func() {
		if m.kept.Drafts[session] = draft; draft == "" {
			delete(m.kept.Drafts, session)
		}
	})
}

func (m *memory) setSending(message *api.Message, sending bool) {
	m.change(func() {
		if m.sending = slices.DeleteFunc(m.sending, func(other *api.Message) bool { return other == message }); sending {
			m.sending = append(m.sending, message)
		}
	})
}

func (m *memory) Attached(view string) []string { return m.kept.Attached[view] }

func (m *memory) SetAttached(view string, files []string) {
	m.change(func() {
		if m.kept.Attached[view] = files; len(files) == 0 {
			delete(m.kept.Attached, view)
		}
	})
}

func (m *memory) passedOn(run api.AgentRef, words string) bool {
	return slices.Contains(m.kept.PassedOn[run.Session+"/"+run.Agent], digest(words))
}

func (m *memory) setPassedOn(run api.AgentRef, words string, passed bool) {
	view, mark := run.Session+"/"+run.Agent, digest(words)
	m.change(func() {
		if m.kept.PassedOn[view] = slices.DeleteFunc(m.kept.PassedOn[view], func(other uint64) bool { return other == mark }); passed {
			m.kept.PassedOn[view] = append(m.kept.PassedOn[view], mark)
		}
	})
}

func digest(words string) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(words))
	return hash.Sum64()
}

// forget drops what was kept for a session that is gone, and for its agents. It returns the files that were attached.
func (m *memory) forget(session string) (files []string) {
	its := func(view string) bool { return view == session || strings.HasPrefix(view, session+"/") }
	m.change(func() {
		maps.DeleteFunc(m.kept.Drafts, func(view, _ string) bool { return its(view) })
		maps.DeleteFunc(m.kept.PassedOn, func(view string, _ []uint64) bool { return its(view) })
		for view, attached := range m.kept.Attached {
			if its(view) {
				files = append(files, attached...)
				delete(m.kept.Attached, view)
			}
		}
		delete(m.kept.Unread, session)
		delete(m.kept.Panes, session)
	})
	return files
}

func (m *memory) unread(session string) int { return m.kept.Unread[session] }

func (m *memory) setUnread(session string, count int) {
	if count != m.unread(session) {
		m.change(func() { m.kept.Unread[session] = count })
	}
}

// placings returns the main window's places as the user left them, and the index of the active one.
func (m *memory) placings() (all []placing, active int) {
	all = []placing{{session: m.kept.Selected}}
	if m.kept.SideOpen {
		all[0].panel = agentsPanel
	} else if m.kept.ChangesOpen {
		all[0].panel = changesPanel
	}
	if m.kept.Beside == "" || m.kept.Beside == m.kept.Selected {
		return all, 0
	}
	if m.kept.SelectedOnRight {
		return []placing{{session: m.kept.Beside}, all[0]}, 1
	}
	return append(all, placing{session: m.kept.Beside}), 0
}

func (m *memory) setPlacings(all []placing, active int) {
	now := onShow{
		Selected: all[active].session, SelectedOnRight: active == 1,
		SideOpen: all[active].panel == agentsPanel, ChangesOpen: all[active].panel == changesPanel,
	}
	if len(all) > 1 {
		now.Beside = all[1-active].session
	}
	if now != m.kept.onShow {
		m.change(func() { m.kept.onShow = now })
	}
}

func (m *memory) Pane(session string) pane.State { return m.kept.Panes[session] }

func (m *memory) SetPane(session string, state pane.State) {
	m.change(func() { m.kept.Panes[session] = state })
}

func (m *memory) PaneLayout() pane.Layout { return m.kept.PaneLayout }

func (m *memory) SetPaneLayout(layout pane.Layout) { m.change(func() { m.kept.PaneLayout = layout }) }

func (m *memory) folders() []string {
	return slices.SortedFunc(maps.Keys(m.kept.Folders), func(a, b string) int {
		return cmp.Or(m.kept.Folders[b].Compare(m.kept.Folders[a]), cmp.Compare(a, b))
	})
}

func (m *memory) noteFolder(folder string, used time.Time) {
	if !used.After(m.kept.Folders[folder]) {
		return
	}
	m.change(func() {
		m.kept.Folders[folder] = used
		if all := m.folders(); len(all) > keptFolders {
			delete(m.kept.Folders, all[keptFolders])
		}
	})
}

func (m *memory) change(apply func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	apply()
	if m.saving == nil {
		m.saving = time.AfterFunc(saveDelay, m.save)
	}
}

func (m *memory) save() {
	m.writing.Lock()
	defer m.writing.Unlock()
	m.mu.Lock()
	if m.saving != nil {
		m.saving.Stop()
		m.saving = nil
	}
	kept := m.kept
	kept.Drafts, kept.Attached = maps.Clone(kept.Drafts), maps.Clone(kept.Attached)
	for _, message := range slices.Backward(m.sending) {
		kept.Drafts[message.Session] = strings.TrimSpace(message.Text + "\n" + kept.Drafts[message.Session])
		if len(message.Files) > 0 {
			kept.Attached[message.Session] = slices.Concat(message.Files, kept.Attached[message.Session])
		}
	}
	content, err := json.Marshal(kept)
	m.mu.Unlock()

	if err == nil {
		err = os.WriteFile(m.path+".new", content, 0o600)
	}
	if err == nil {
		err = os.Rename(m.path+".new", m.path)
	}
	if err != nil {
		slog.Warn("the drafts could not be saved", "path", m.path, "error", err)
	}
}

package teams

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/evidence"
)

const (
	leadPID      = 4242
	teammateMeta = `{"agentType":"general-purpose","name":"alpha","teamName":"demo","taskKind":"in_process_teammate"}`
	fromUser     = "<teammate-message teammate_id=\"user\">\n你好\n</teammate-message>"
)

// folder is Claude's folder, with files in the form that 2.1.358 writes, and a Crew's listener.
type folder struct {
	*testing.T
	dir     string
	crew    *Crew
	records int

	mu     sync.Mutex
	agents []api.Agent
	told   []evidence.Record
}

func newFolder(t *testing.T, started time.Time) *folder {
	f := &folder{T: t, dir: t.TempDir()}
	f.crew = NewCrew(f.dir, started, nil, f)
	t.Cleanup(f.crew.Close)
	return f
}

func (f *folder) Agents(agents []api.Agent) { f.mu.Lock(); f.agents = agents; f.mu.Unlock() }
func (f *folder) Told(r evidence.Record)    { f.mu.Lock(); f.told = append(f.told, r); f.mu.Unlock() }

func (f *folder) write(path, content string, how int) {
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	file, _ := os.OpenFile(path, os.O_CREATE|os.O_WRONLY|how, 0o600)
	defer file.Close()
	if _, writeErr := file.WriteString(content); err != nil || writeErr != nil {
		f.Fatal(err, writeErr)
	}
}

func (f *folder) lead() string { return filepath.Join(f.dir, "projects", "p", "conversation.jsonl") }
func (f *folder) agent() string {
	return filepath.Join(f.dir, "projects", "p", "conversation", "subagents", "agent-a1")
}

func (f *folder) roster(content string) {
	f.write(filepath.Join(f.dir, "teams", "demo", "config.json"), content, os.O_TRUNC)
}

func team(pid int, name string) string {
	return fmt.Sprintf(`{"leadProcess":{"pid":%d},"members":[{"name":"team-lead"},{"name":%q}]}`, pid, name)
}

func (f *folder) meta(content string) { f.write(f.agent()+".meta.json", content, os.O_TRUNC) }

func (f *folder) record(kind, message string) {
	f.records++
	at := time.Unix(int64(1_800_000_000+f.records), 0).UTC().Format(time.RFC3339)
	f.write(f.agent()+".jsonl", fmt.Sprintf(`{"type":%q,"isSidechain":true,"uuid":"u%d","parentUuid":"u%d","timestamp":%q,"message":%s}`+"\n",
		kind, f.records, f.records-1, at, message), os.O_APPEND)
}

func (f *folder) prompt(text string) {
	quoted, _ := json.Marshal(text)
	f.record("user", `{"role":"user","content":`+string(quoted)+`}`)
}

func (f *folder) reply() {
	f.record("assistant", `{"id":"m","role":"assistant","content":[{"type":"text","text":"DONE"}],"stop_reason":"end_turn"}`)
}

// expect reads the files now, without waiting for their watch, and checks the one agent.
func (f *folder) expect(state api.AgentState, reachable bool) []evidence.Record {
	f.Helper()
	f.crew.Follow(leadPID, f.lead(), nil)
	f.crew.mu.Lock()
	f.crew.read()
	f.crew.mu.Unlock()
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.agents) != 1 || f.agents[0].State != state || f.agents[0].Reachable != reachable {
		f.Fatalf("want one agent that is %s (reachable: %v), got %+v", state, reachable, f.agents)
	}
	return f.told
}

func aMinuteAgo() time.Time { return time.Now().Add(-time.Minute) }

func TestATeammateIsFollowedFromItsFirstMessageUntilItLeavesTheRoster(t *testing.T) {
	f := newFolder(t, aMinuteAgo())
	f.roster(team(leadPID, "alpha"))
	f.meta(teammateMeta)
	f.prompt(fromUser)
	f.expect(api.AgentWorking, true)
	f.reply()
	if told := f.expect(api.AgentIdle, true); len(told) != 1 || told[0].Kind != evidence.Told || told[0].Agent != "a1" || told[0].Text != "你好" {
		t.Errorf("it was told %+v", told)
	}

	t.Log("a roster that is half written changes nothing")
	f.roster(`{"leadProcess":{"pi`)
	f.expect(api.AgentIdle, true)

	f.roster(team(leadPID, "beta"))
	f.expect(api.AgentStopped, false)
}

func TestTeammatesOfAnEarlierClaudeAreStopped(t *testing.T) {
	for name, earlier := range map[string]struct {
		started time.Time
		pid     int
	}{
		"a killed lead left its roster":     {aMinuteAgo(), leadPID + 1},
		"its files are older than the lead": {time.Now().Add(time.Minute), leadPID},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t, earlier.started)
			f.roster(team(earlier.pid, "alpha"))
			f.meta(teammateMeta)
			f.prompt(fromUser)
			f.expect(api.AgentStopped, false)
		})
	}
}

func TestOnlyANamedSubagentInTheBackgroundCanBeReached(t *testing.T) {
	foreground := newFolder(t, aMinuteAgo())
	foreground.meta(`{"agentType":"Explore","name":"scout","toolUseId":"toolu_1"}`)
	foreground.prompt("look around")
	foreground.expect(api.AgentWorking, false)
	foreground.reply()
	foreground.expect(api.AgentDone, false)

	background := newFolder(t, aMinuteAgo())
	background.meta(`{"agentType":"Explore","name":"scout","requestShape":"background"}`)
	background.prompt("look around")
	if told := background.expect(api.AgentWorking, true); told[0].Kind != evidence.ToldAmongOthers {
		t.Errorf("it was told %+v", told)
	}
}

func TestRostersSayWhoLeadsAndWhichNamesAreTaken(t *testing.T) {
	f := newFolder(t, aMinuteAgo())
	if Has(f.dir, "alpha") || Led(f.dir, leadPID) {
		t.Error("a folder with no teams has one")
	}
	f.roster(team(leadPID, "alpha"))
	if !Has(f.dir, "alpha") || Has(f.dir, "Alpha") || !Led(f.dir, leadPID) || Led(f.dir, leadPID+1) {
		t.Error("the roster was misread")
	}
}

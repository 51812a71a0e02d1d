package scenarios

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/uuid"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/stream"
	"kaiwu/internal/testing/claudetest"
)

// The floor is the same line written straight to a second Claude.
func BenchmarkSendToModelOnSDK(b *testing.B) {
	for name, send := range map[string]func(*testing.B, *claudetest.World, *claudetest.Session, string){
		"command": func(_ *testing.B, _ *claudetest.World, s *claudetest.Session, text string) { s.Send(text) },
		"client": func(b *testing.B, w *claudetest.World, s *claudetest.Session, text string) {
			_, err := w.Client().SendText(b.Context(), api.Message{Ref: s.Ref(), Text: text})
			w.Check(err)
		},
	} {
		b.Run(name, func(b *testing.B) {
			w := claudetest.NewWorld(b)
			w.Runtime = api.SDK
			s := w.Start()
			plain := w.Command(b.Context(), "claude", append(stream.TwoWayFlags(0), "--permission-mode=default")...)
			input, err := plain.StdinPipe()
			w.Check(err)
			w.Check(plain.Start())
			defer func() { _, _ = input.Close(), plain.Wait() }()

			var kaiwu, floor samples
			afterAFirstTurn(b, &kaiwu, &floor, func() {
				text := fmt.Sprint("message ", len(kaiwu))
				rest()
				start := time.Now()
				send(b, w, s, text)
				w.Expect(text)
				kaiwu.add(start, w.LastPrompt().Time)
				s.Idle()

				rest()
				start = time.Now()
				_, err := input.Write(stream.UserLine(uuid.NewString(), text))
				w.Check(err)
				w.Expect(text)
				floor.add(start, w.LastPrompt().Time)
			})
			b.ReportMetric(kaiwu.milliseconds(50)-floor.milliseconds(50), "added-ms")
		})
	}
}

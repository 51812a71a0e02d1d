//go:build !linux

package tray

import "context"

// follow sends fixed wording only: Fyne hands a notification to PowerShell or AppleScript.
func (n *Notifier) follow(ctx context.Context) {
	sent := map[string]bool{}
	for {
		select {
		case <-ctx.Done():
			return
		case notices := <-n.wanted:
			standing := map[string]bool{}
			for _, notice := range notices {
				if standing[notice.key] = true; !sent[notice.key] {
					n.send("Kaiwu", notice.generic)
				}
			}
			sent = standing
		}
	}
}

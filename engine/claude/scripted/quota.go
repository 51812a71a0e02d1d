package scripted

import (
	"net/http"
	"strconv"
	"time"
)

// quotaHeader begins the name of each header that reports the quota.
const quotaHeader = "anthropic-ratelimit-unified-"

// Quota is how much of a subscription is used.
type Quota struct {
	// FiveHours and SevenDays are from 0 to 1. With FiveHours at 1, the model refuses every request until Reset.
	FiveHours, SevenDays float64
	// Reset is when the five hours are over.
	Reset time.Time
}

// SetQuota makes the model report this quota with every reply from now on.
func (m *Model) SetQuota(quota Quota) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.quota = quota
}

// report writes the quota into a reply's headers, and says whether the request is over the limit.
func (q Quota) report(header http.Header, now time.Time) (limited bool) {
	if q == (Quota{}) {
		return false
	}
	if !now.Before(q.Reset) {
		q.FiveHours, q.Reset = 0, q.Reset.Add(5*time.Hour)
	}
	limited, status := q.FiveHours >= 1, "allowed"
	if limited {
		status = "rejected"
	}
	seconds := func(t time.Time) string { return strconv.FormatInt(t.Unix(), 10) }
	share := func(used float64) string { return strconv.FormatFloat(used, 'f', -1, 64) }
	for name, value := range map[string]string{
		"status": status, "reset": seconds(q.Reset), "representative-claim": "five_hour",
		"5h-status": status, "5h-reset": seconds(q.Reset), "5h-utilization": share(q.FiveHours),
		"7d-status": "allowed", "7d-reset": seconds(q.Reset.AddDate(0, 0, 3)), "7d-utilization": share(q.SevenDays),
	} {
		header.Set(quotaHeader+name, value)
	}
	return limited
}

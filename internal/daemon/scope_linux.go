package daemon

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"

	"kaiwu/internal/process"
)

const (
	systemdName     = "org.freedesktop.systemd1"
	systemdPath     = "/org/freedesktop/systemd1"
	systemdManager  = systemdName + ".Manager"
	systemdPatience = 2 * time.Second
)

// GiveScope moves processes from the caller's systemd scope into a new one, named after their role, where that lets them
// live longer. A desktop ends an app's or a terminal's scope with all that is in it, and systemd-oomd also kills by scope.
// Children that they already have stay behind. The scope goes when its last process does.
func GiveScope(ctx context.Context, role string, members ...process.ID) {
	cgroups, _ := os.ReadFile("/proc/self/cgroup")
	if !outlivesInScope(string(cgroups), os.Getuid(), lingers()) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, systemdPatience)
	defer cancel()
	if err := startScope(ctx, role, members); err != nil {
		slog.Warn("systemd gave no scope", "for", role, "error", err)
	}
}

// outlivesInScope reports whether a process in these cgroups is better off in a scope of the user's systemd.
// That systemd stops after the user's last login unless they linger, while most systems let what is left of a login run on.
// So a process that was started over ssh must stay where it is.
func outlivesInScope(cgroups string, uid int, lingers bool) bool {
	return strings.Contains(cgroups, fmt.Sprintf("/user@%d.service/", uid)) ||
		(lingers && strings.Contains(cgroups, fmt.Sprintf("/user-%d.slice/session-", uid)))
}

func lingers() bool {
	name := os.Getenv("USER")
	_, err := os.Stat(filepath.Join("/var/lib/systemd/linger", name))
	return name != "" && err == nil
}

type unitProperty struct {
	Name  string
	Value dbus.Variant
}

// auxiliaryUnit is the type of an argument that systemd wants empty.
type auxiliaryUnit struct {
	Name       string
	Properties []unitProperty
}

// startScope returns once the processes have moved, which is some time after systemd has taken the job.
func startScope(ctx context.Context, role string, members []process.ID) error {
	address := cmp.Or(os.Getenv("DBUS_SESSION_BUS_ADDRESS"), fmt.Sprintf("unix:path=/run/user/%d/bus", os.Getuid()))
	bus, err := dbus.Connect(address, dbus.WithContext(ctx))
	if err != nil {
		return err
	}
	defer bus.Close()
	unit := fmt.Sprintf("kaiwu-%s-%.8s.scope", role, strings.ToLower(rand.Text()))
	signals := make(chan *dbus.Signal, 8)
	bus.Signal(signals)
	if err := bus.AddMatchSignalContext(ctx, dbus.WithMatchInterface(systemdManager), dbus.WithMatchMember("JobRemoved"), dbus.WithMatchArg(2, unit)); err != nil {
		return err
	}
	start := func(properties []unitProperty) error {
		return bus.Object(systemdName, systemdPath).
			CallWithContext(ctx, systemdManager+".StartTransientUnit", dbus.FlagNoAutoStart, unit, "fail", properties, []auxiliaryUnit{}).Err
	}
	// Newer systemds stop a whole scope when one process in it runs out of memory. Older ones refuse the setting against that.
	properties := scopeProperties(role, members)
	if start(append(properties, unitProperty{"OOMPolicy", dbus.MakeVariant("continue")})) != nil {
		if err := start(properties); err != nil {
			return err
		}
	}
	return awaitJob(signals)
}

func scopeProperties(role string, members []process.ID) []unitProperty {
	var pids []uint32
	for _, member := range members {
		if member.Alive() { // systemd would take 0 for the caller
			pids = append(pids, uint32(member.PID))
		}
	}
	return []unitProperty{
		{"Description", dbus.MakeVariant("Kaiwu " + role)},
		{"PIDs", dbus.MakeVariant(pids)},
		{"CollectMode", dbus.MakeVariant("inactive-or-failed")},
	}
}

func awaitJob(signals <-chan *dbus.Signal) error {
	for signal := range signals {
		var id uint32
		var job dbus.ObjectPath
		var unit, result string
		if signal.Name != systemdManager+".JobRemoved" || dbus.Store(signal.Body, &id, &job, &unit, &result) != nil {
			continue
		}
		if result != "done" {
			return fmt.Errorf("the job for %s ended as %q", unit, result)
		}
		return nil
	}
	return errors.New("it did not finish the job in time")
}

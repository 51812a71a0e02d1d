package launch

import (
	"slices"

	"golang.org/x/sys/windows/registry"
)

// deviceForbidsSideloading looks at the group policies, for the machine and for the user.
func deviceForbidsSideloading() bool {
	return slices.ContainsFunc([]registry.Key{registry.LOCAL_MACHINE, registry.CURRENT_USER}, func(root registry.Key) bool {
		policy, err := registry.OpenKey(root, `SOFTWARE\Policies\ClaudeCode`, registry.QUERY_VALUE)
		if err != nil {
			return false
		}
		defer policy.Close()
		settings, _, _ := policy.GetStringValue("Settings")
		return sideloadingOff().MatchString(settings)
	})
}

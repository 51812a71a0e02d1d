package main

import (
	"net/url"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"kaiwu/engine/api"
	"kaiwu/engine/profiles"
)

func (c *cli) profileCommand() *cobra.Command {
	remove := c.command("rm PROFILE", func(args []string) error {
		return do(c, api.RemoveProfile, api.ProfileRef{Caller: caller(), Name: args[0]})
	})
	test := c.command("test PROFILE", func(args []string) error {
		profile, err := c.findProfile(args[0])
		if err != nil {
			return err
		}
		reply, err := call(c, api.TryProfile, api.ProfileEdit{Caller: caller(), Profile: profile, Existing: true})
		if err == nil {
			c.print(c.words.Format("profile.trial_passed", api.Args{Value: reply.Model}))
		}
		return err
	})
	return c.group("profile", c.profileAddCommand(), c.profileListCommand(), remove, test)
}

func (c *cli) findProfile(name string) (api.Profile, error) {
	list, err := call(c, api.ListProfiles, api.None{})
	if err != nil {
		return api.Profile{}, err
	}
	if at := slices.IndexFunc(list, func(p api.Profile) bool { return strings.EqualFold(p.Name, name) }); at >= 0 {
		return list[at], nil
	}
	return api.Profile{}, profiles.Unknown.With(api.Args{Name: name})
}

func (c *cli) profileListCommand() *cobra.Command {
	var asJSON bool
	cmd := c.command("ls", func([]string) error {
		list, err := call(c, api.ListProfiles, api.None{})
		switch {
		case err != nil:
			return err
		case asJSON:
			return printJSON(c, list)
		case len(list) == 0:
			c.tell(c.text("profile.none"))
			return nil
		}
		rows := [][]string{c.headings("name", "base_url", "credential", "model")}
		for _, profile := range list {
			rows = append(rows, []string{profile.Name, profile.BaseURL, c.words.Credential(profile), profile.Model})
		}
		c.print(table(rows))
		return nil
	})
	jsonFlag(cmd, &asJSON)
	return cmd
}

func (c *cli) profileAddCommand() *cobra.Command {
	var profile api.Profile
	var kept, inherited []string
	var replace bool
	cmd := c.command("add NAME", func(args []string) (err error) {
		profile.Name = args[0]
		if profile, err = c.completeProfile(profile, kept, inherited); err != nil {
			return err
		}
		edit := api.ProfileEdit{Caller: caller(), Profile: profile}
		if _, err := c.findProfile(profile.Name); err == nil && !replace {
			return profiles.NameTaken.With(api.Args{Name: profile.Name})
		} else if err == nil {
			edit.Existing = true
		}
		if err := profiles.Check(edit); err != nil { // before anyone is asked for a secret
			return err
		}
		if edit.Secrets, err = c.readSecrets(profile); err != nil {
			return err
		}
		return do(c, api.SaveProfile, edit)
	})
	valueFlag(cmd, &profile.BaseURL, "base-url", "URL")
	valueFlag(cmd, &profile.Credential, "auth", "KIND", api.Credentials...)
	valueFlag(cmd, &profile.SecretVariable, "secret-env", "VARIABLE")
	valueFlag(cmd, &profile.Proxy, "proxy", "URL")
	valueFlag(cmd, &profile.Model, "model", "MODEL")
	valueFlag(cmd, &profile.FastModel, "fast-model", "MODEL")
	valueFlag(cmd, &profile.ClaudeDir, "claude-dir", "DIR")
	cmd.Flags().StringArrayVar(&kept, "var", nil, "NAME")
	cmd.Flags().StringArrayVar(&inherited, "var-env", nil, "NAME=VARIABLE")
	cmd.Flags().BoolVar(&replace, "replace", false, "")
	return cmd
}

// completeProfile adds what the flags imply, and refuses a secret among them.
func (c *cli) completeProfile(profile api.Profile, kept, inherited []string) (_ api.Profile, err error) {
	if profile.Credential == "" && profile.BaseURL != "" {
		profile.Credential = api.BearerToken
	} else if profile.Credential == "" {
		profile.Credential = api.APIKey
	}
	if proxy, err := url.Parse(profile.Proxy); err == nil && proxy.User != nil {
		if _, given := proxy.User.Password(); given {
			return profile, c.misuse("profile.secret_in_argument", api.Args{Name: "--proxy"})
		}
		profile.ProxyPassword = true
	}
	for _, name := range kept {
		if strings.Contains(name, "=") {
			return profile, c.misuse("profile.secret_in_argument", api.Args{Name: "--var"})
		}
		profile.Variables = append(profile.Variables, api.Variable{Name: name})
	}
	for _, pair := range inherited {
		name, from, _ := strings.Cut(pair, "=")
		if from == "" {
			from = name
		}
		profile.Variables = append(profile.Variables, api.Variable{Name: name, From: from})
	}
	if profile.ClaudeDir != "" && !strings.HasPrefix(profile.ClaudeDir, "~") {
		profile.ClaudeDir, err = c.folder(profile.ClaudeDir)
	}
	return profile, err
}

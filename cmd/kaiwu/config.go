package main

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"kaiwu/engine/api"
	"kaiwu/engine/settings"
)

func (c *cli) configCommand() *cobra.Command {
	get := c.command("get KEY", func(args []string) error {
		list, err := call(c, api.ListSettings, api.None{})
		if err != nil {
			return err
		}
		setting, err := settings.Pick(list, args[0])
		if err == nil {
			c.print(setting.Value)
		}
		return err
	})
	set := c.command("set KEY VALUE", func(args []string) (err error) {
		setting := api.Setting{Key: args[0], Value: args[1]}
		// A relative path means nothing to the engine, which runs in another folder.
		if strings.EqualFold(setting.Key, settings.KeyPath) && isRelativePath(setting.Value) {
			if setting.Value, err = c.folder(setting.Value); err != nil {
				return err
			}
		}
		return do(c, api.SetSetting, setting)
	})
	unset := c.command("unset KEY", func(args []string) error { return do(c, api.SetSetting, api.Setting{Key: args[0]}) })
	path := c.command("path", func([]string) error {
		c.print(c.client.Home.SettingsFile())
		return nil
	})
	return c.group("config", get, set, unset, c.configListCommand(), path)
}

func isRelativePath(value string) bool {
	return strings.Contains(filepath.ToSlash(value), "/") && !filepath.IsAbs(value) && !strings.HasPrefix(value, "~")
}

func (c *cli) configListCommand() *cobra.Command {
	var asJSON bool
	cmd := c.command("list", func([]string) error {
		list, err := call(c, api.ListSettings, api.None{})
		if err != nil {
			return err
		}
		if asJSON {
			return printJSON(c, list)
		}
		rows := [][]string{c.headings("key", "value", "choices")}
		for _, setting := range list {
			rows = append(rows, []string{setting.Key, setting.Value, strings.Join(setting.Choices, ", ")})
		}
		c.print(table(rows))
		return nil
	})
	jsonFlag(cmd, &asJSON)
	return cmd
}

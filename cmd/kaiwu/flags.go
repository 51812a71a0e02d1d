package main

import (
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kaiwu/engine/api"
)

func (c *cli) flagError(cmd *cobra.Command, err error) error {
	if words := cmd.Flags().Args(); cmd.HasSubCommands() && len(words) > 0 {
		return c.unknownCommand(cmd, words[0])
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		name := "--" + unknown.GetSpecifiedName()
		if short := unknown.GetSpecifiedShortnames(); short != "" {
			name = "-" + short
		}
		return c.unknownFlag(cmd, name)
	}
	if bare, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		return c.misuse("usage.missing_value", api.Args{Name: "--" + bare.GetFlag().Name})
	}
	if bad, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		args := api.Args{Name: "--" + bad.GetFlag().Name, Value: bad.GetValue()}
		if bad.GetFlag().Value.Type() == "duration" {
			return c.misuse("usage.bad_duration", args)
		}
		return c.misuse("usage.bad_value", args)
	}
	if malformed, ok := errors.AsType[*pflag.InvalidSyntaxError](err); ok {
		return c.unknownFlag(cmd, malformed.GetSpecifiedFlag())
	}
	return exit{statusUsage, err.Error()}
}

func (c *cli) unknownFlag(cmd *cobra.Command, name string) error {
	if strings.Contains(cmd.Use, "TEXT") {
		return c.misuse("usage.flag_or_text", api.Args{Name: name})
	}
	return c.misuse("usage.unknown_flag", api.Args{Name: name})
}

// valueFlag adds a flag whose value is shown as placeholder in help and completes to choices.
func valueFlag[T ~string](cmd *cobra.Command, target *T, name, placeholder string, choices ...T) {
	cmd.Flags().Var(textValue[T]{target}, name, placeholder)
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

// textValue lets a flag fill any of the API's string types. The engine checks the value.
type textValue[T ~string] struct{ target *T }

func (v textValue[T]) String() string { return string(*v.target) }
func (v textValue[T]) Type() string   { return "string" }
func (v textValue[T]) Set(text string) error {
	*v.target = T(text)
	return nil
}

func jsonFlag(cmd *cobra.Command, target *bool) { cmd.Flags().BoolVar(target, "json", false, "") }

func runtimeFlag(cmd *cobra.Command, runtime *api.Runtime) {
	valueFlag(cmd, runtime, "runtime", "RUNTIME", api.Terminal, api.SDK, api.Legacy)
}

func controlFlags(cmd *cobra.Command, controls *api.Controls) {
	valueFlag(cmd, &controls.Model, "model", "MODEL")
	valueFlag(cmd, &controls.Effort, "effort", "EFFORT", api.Efforts...)
	valueFlag(cmd, &controls.Mode, "mode", "MODE", api.Modes...)
}

func timeoutFlag(cmd *cobra.Command, target *time.Duration) {
	cmd.Flags().DurationVar(target, "timeout", 0, "DURATION")
}

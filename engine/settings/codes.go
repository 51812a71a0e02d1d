package settings

import "kaiwu/engine/api"

// Mistakes in the settings file. Args.Path is the file and Args.Line the line.
const (
	FileSyntax     api.Code = "settings.file_syntax"
	FileUnknownKey api.Code = "settings.file_unknown_key"
	FileRepeatsKey api.Code = "settings.file_repeats_key"
	FileBadChoice  api.Code = "settings.file_bad_choice"
	FileBadNumber  api.Code = "settings.file_bad_number"
	FileBadJSON    api.Code = "settings.file_bad_json"
	FileBadText    api.Code = "settings.file_bad_text"
)

// Errors of reading and changing settings.
const (
	Unreadable api.Code = "settings.unreadable"
	Unwritable api.Code = "settings.unwritable"
	EditByHand api.Code = "settings.edit_by_hand"
	UnknownKey api.Code = "settings.unknown_key"
	BadChoice  api.Code = "settings.bad_choice"
	BadNumber  api.Code = "settings.bad_number"
	BadJSON    api.Code = "settings.bad_json"
	BadText    api.Code = "settings.bad_text"
)

// Where the feature flags came from.
const (
	FeaturesBuiltIn    api.Code = "features.built_in"
	FeaturesFromFile   api.Code = "features.from_file"
	FeaturesUnreadable api.Code = "features.unreadable"
)

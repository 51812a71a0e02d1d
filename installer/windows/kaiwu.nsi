; The per-user installer. package.sh defines VERSION, APP_ID, TREE, WORK and OUTPUT.
Target amd64-unicode
Name Kaiwu
OutFile "${OUTPUT}"
RequestExecutionLevel user
ManifestDPIAware true
BrandingText "Kaiwu ${VERSION}"
!finalize 'sh installer/windows/sign.sh "%1"' = 0
!uninstfinalize 'sh installer/windows/sign.sh "%1"' = 0

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Kaiwu"
InstallDir "$LOCALAPPDATA\Programs\Kaiwu"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" InstallLocation

!include LogicLib.nsh
!include MUI2.nsh
!define MUI_ICON "${WORK}/icons/kaiwu.ico"
!define MUI_UNICON "${WORK}/icons/kaiwu.ico"
!define MUI_FINISHPAGE_RUN "$INSTDIR\kaiwu-desktop.exe"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese
LangString PathFailed ${LANG_ENGLISH} "Your PATH could not be changed. Kaiwu's folder is $INSTDIR."
LangString PathFailed ${LANG_SIMPCHINESE} "无法修改 PATH。Kaiwu 的文件夹是 $INSTDIR。"

; A running executable cannot be deleted or overwritten, but it can be renamed, and then runs on.
!macro Clear name folder
	Delete "$INSTDIR\${name}"
	${If} ${FileExists} "$INSTDIR\${name}"
		CreateDirectory "${folder}"
		GetTempFileName $0 "${folder}"
		Delete $0
		Rename "$INSTDIR\${name}" $0
	${EndIf}
!macroend

!macro ChangePath action
	InitPluginsDir
	File "/oname=$PLUGINSDIR\userpath.exe" "${WORK}/userpath.exe"
	nsExec::ExecToLog '"$PLUGINSDIR\userpath.exe" ${action} "$INSTDIR"'
	Pop $0
	${If} $0 != 0
		MessageBox MB_ICONEXCLAMATION "$(PathFailed)" /SD IDOK
		SetErrorLevel 1
	${EndIf}
	SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

Section
	SetOutPath "$INSTDIR"
	Delete "$INSTDIR\replaced\*.tmp"
	RMDir "$INSTDIR\replaced"
	!insertmacro Clear kaiwu.exe "$INSTDIR\replaced"
	!insertmacro Clear kaiwu-desktop.exe "$INSTDIR\replaced"
	File "${TREE}/kaiwu.exe" "${TREE}/kaiwu-desktop.exe"
	RMDir /r "$INSTDIR\kaiwu-licenses"
	SetOutPath "$INSTDIR\kaiwu-licenses"
	File /r "${TREE}/licenses/*"
	WriteUninstaller "$INSTDIR\uninstall.exe"

	SetOutPath "$PROFILE" ; the folder that the app starts in
	CreateShortcut "$SMPROGRAMS\Kaiwu.lnk" "$INSTDIR\kaiwu-desktop.exe"
	WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName Kaiwu
	WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
	WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\kaiwu-desktop.exe"
	WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
	WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
	WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
	WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
	WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
	!insertmacro ChangePath add
SectionEnd

; Only what was installed is removed. Settings, sessions and history are elsewhere, and stay.
Section Uninstall
	!insertmacro ChangePath remove
	!insertmacro Clear kaiwu.exe "$TEMP"
	!insertmacro Clear kaiwu-desktop.exe "$TEMP"
	FindFirst $1 $2 "$INSTDIR\replaced\*.tmp"
	${DoWhile} $2 != ""
		!insertmacro Clear "replaced\$2" "$TEMP"
		FindNext $1 $2
	${Loop}
	FindClose $1
	RMDir "$INSTDIR\replaced"
	RMDir /r "$INSTDIR\kaiwu-licenses"
	Delete "$INSTDIR\uninstall.exe"
	RMDir "$INSTDIR"
	Delete "$SMPROGRAMS\Kaiwu.lnk"
	DeleteRegValue HKCU "Software\Microsoft\Windows\CurrentVersion\Run" "${APP_ID}"
	DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd

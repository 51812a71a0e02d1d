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
; Windows shows notifications only from an app that is listed here. The app adds the class that takes clicks on them.
!define APP_KEY "Software\Classes\AppUserModelId\${APP_ID}"
InstallDir "$LOCALAPPDATA\Programs\Kaiwu"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" InstallLocation

!include LogicLib.nsh
!include MUI2.nsh
!include Win\COM.nsh
!include Win\Propkey.nsh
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

!macro ClearPrograms folder
	!insertmacro Clear kaiwu.exe "${folder}"
	!insertmacro Clear kaiwu-desktop.exe "${folder}"
	!insertmacro Clear conpty\conpty.dll "${folder}"
	!insertmacro Clear conpty\OpenConsole.exe "${folder}"
!macroend

; With the app's id on its shortcut, the taskbar takes a pinned icon and the window for one app.
!macro NameShortcut path
	!insertmacro ComHlpr_CreateInProcInstance ${CLSID_ShellLink} ${IID_IPersistFile} r0 ""
	${If} $0 P<> 0
		${IPersistFile::Load} $0 '("${path}", 2)' ; to read and write
		${IUnknown::QueryInterface} $0 '("${IID_IPropertyStore}", .r1)'
		${If} $1 P<> 0
			System::Call 'shlwapi::SHStrDupW(w "${APP_ID}", *p .r4)'
			System::Call '*${SYSSTRUCT_PROPERTYKEY}(${PKEY_AppUserModel_ID})p.r2'
			System::Call '*${SYSSTRUCT_PROPVARIANT}(${VT_LPWSTR},,p r4)p.r3'
			${IPropertyStore::SetValue} $1 '($2, $3)'
			${IPropertyStore::Commit} $1 ""
			${IUnknown::Release} $1 ""
			${IPersistFile::Save} $0 '("${path}", 1)'
		${EndIf}
		${IUnknown::Release} $0 ""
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
	!insertmacro ClearPrograms "$INSTDIR\replaced"
	File "${TREE}/kaiwu.exe" "${TREE}/kaiwu-desktop.exe" "${WORK}/icons/hicolor/256x256/apps/kaiwu.png"
	SetOutPath "$INSTDIR\conpty"
	File "${TREE}/conpty/*"
	RMDir /r "$INSTDIR\kaiwu-licenses"
	SetOutPath "$INSTDIR\kaiwu-licenses"
	File /r "${TREE}/licenses/*"
	WriteUninstaller "$INSTDIR\uninstall.exe"

	SetOutPath "$PROFILE" ; the folder that the app starts in
	CreateShortcut "$SMPROGRAMS\Kaiwu.lnk" "$INSTDIR\kaiwu-desktop.exe"
	!insertmacro NameShortcut "$SMPROGRAMS\Kaiwu.lnk"
	WriteRegStr HKCU "${APP_KEY}" DisplayName Kaiwu
	WriteRegStr HKCU "${APP_KEY}" IconUri "$INSTDIR\kaiwu.png"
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
	!insertmacro ClearPrograms "$TEMP"
	FindFirst $1 $2 "$INSTDIR\replaced\*.tmp"
	${DoWhile} $2 != ""
		!insertmacro Clear "replaced\$2" "$TEMP"
		FindNext $1 $2
	${Loop}
	FindClose $1
	RMDir "$INSTDIR\replaced"
	RMDir /r "$INSTDIR\kaiwu-licenses"
	RMDir "$INSTDIR\conpty"
	Delete "$INSTDIR\kaiwu.png"
	Delete "$INSTDIR\uninstall.exe"
	RMDir "$INSTDIR"
	Delete "$SMPROGRAMS\Kaiwu.lnk"
	DeleteRegValue HKCU "Software\Microsoft\Windows\CurrentVersion\Run" "${APP_ID}"
	ReadRegStr $0 HKCU "${APP_KEY}" CustomActivator
	${If} $0 != ""
		DeleteRegKey HKCU "Software\Classes\CLSID\$0"
	${EndIf}
	DeleteRegKey HKCU "${APP_KEY}"
	DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd

; Puts the folder of warpbench.cmd on the user's Path, and takes it off again.
!include LogicLib.nsh
!include WinMessages.nsh
!include WordFunc.nsh

!define COMMAND_FOLDER "$INSTDIR\resources\bin"

; Sets $R0 to the user's Path without our folder, and $R1 to whether it is safe to write back.
; NSIS cannot tell a Path that is too long for its strings from a missing one, so Windows is asked for the size.
!macro readOtherFolders
  System::Call 'advapi32::RegGetValueW(p 0x80000001, w "Environment", w "Path", i 0x10000006, p 0, p 0, *i 0 R2) i .R1'
  StrLen $R3 "${COMMAND_FOLDER};;;;"
  IntOp $R2 $R2 / 2
  IntOp $R2 $R2 + $R3
  ${If} $R1 = 2
    StrCpy $R0 ""
    StrCpy $R1 "safe"
  ${ElseIf} $R1 = 0
  ${AndIf} $R2 < ${NSIS_MAX_STRLEN}
    ReadRegStr $R0 HKCU "Environment" "Path"
    ${WordReplace} ";$R0;" ";${COMMAND_FOLDER};" ";" "+" $R0
    StrCpy $R0 $R0 -1 1
    StrCpy $R1 "safe"
  ${EndIf}
!macroend

!macro writePath value
  WriteRegExpandStr HKCU "Environment" "Path" "${value}"
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

!macro addCommandToPath
  !insertmacro readOtherFolders
  ${If} $R1 != "safe"
    MessageBox MB_OK "Your Path is too long to change safely. To use the warpbench command, add ${COMMAND_FOLDER} to it." /SD IDOK
  ${ElseIf} $R0 == ""
    !insertmacro writePath "${COMMAND_FOLDER}"
  ${Else}
    !insertmacro writePath "$R0;${COMMAND_FOLDER}"
  ${EndIf}
!macroend

!macro removeCommandFromPath
  !insertmacro readOtherFolders
  ${If} $R1 == "safe"
    !insertmacro writePath "$R0"
  ${EndIf}
!macroend

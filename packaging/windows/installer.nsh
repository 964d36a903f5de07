; What Warpbench adds to electron-builder's installer.
!include "${BUILD_RESOURCES_DIR}\windows\command-path.nsh"

; electron-builder leaves the program unquoted, and a user's name may have a space in it.
!macro quoteOpenCommand extension
  WriteRegStr SHELL_CONTEXT "Software\Classes\Warpbench.${extension}\shell\open\command" "" '"$appExe" "%1"'
!macroend

; It also leaves the extension naming a class that is gone, which hides the machine's own, such as Visual Studio's.
!macro releaseExtension extension
  ReadRegStr $R0 SHELL_CONTEXT "Software\Classes\.${extension}" ""
  ${If} $R0 == "Warpbench.${extension}"
    DeleteRegValue SHELL_CONTEXT "Software\Classes\.${extension}" ""
  ${EndIf}
!macroend

!macro customInstall
  !insertmacro quoteOpenCommand cu
  !insertmacro quoteOpenCommand cuh
  !insertmacro addCommandToPath
!macroend

!macro customUnInstall
  !insertmacro releaseExtension cu
  !insertmacro releaseExtension cuh
  !insertmacro removeCommandFromPath
!macroend

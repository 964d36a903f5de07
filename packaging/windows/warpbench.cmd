@echo off
rem The warpbench command, in resources\bin. The executable of the app serves as Node.
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\..\Warpbench.exe" "%~dp0..\app.asar.unpacked\dist\cli.cjs" %*
exit /b %errorlevel%

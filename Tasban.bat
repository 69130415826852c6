@rem <meta charset="utf-8"><style>body{font-size:0}p{font:22px/1.7 Tahoma;margin:2em}</style><!--
@echo off
rem Double-click to start Tasban on Windows. It finds a Python, and hands over to run.py.
setlocal DisableDelayedExpansion
title Tasban
if not exist "%~dp0run.py" goto zipped
rem From here on, no sign in the folder's name can be misread.
pushd "%~dp0"

rem A bundle's wheels suit one Python. Otherwise the newest comes last: it may lack wheels.
set "VERSIONS=3.13 3.14 3.12 3.11"
set "NEEDED=Python 3.11 or newer"
if exist wheels\target.txt for /f "tokens=1,2" %%a in (wheels\target.txt) do (
    set "VERSIONS=%%a"
    set "NEEDED=Python %%a (%%b), for which this folder was packed"
)
rem Asking py for a version must not download it.
set "PYTHON_MANAGER_AUTOMATIC_INSTALL=false"
set "PYLAUNCHER_ALLOW_INSTALL="
set "PYTHON="
for %%v in (%VERSIONS%) do call :version %%v
for %%p in (py python python3) do call :try %%p
for /d %%d in ("%LocalAppData%\Programs\Python\Python3*") do call :try "%%~d\python.exe"
for /d %%d in ("%ProgramFiles%\Python3*") do call :try "%%~d\python.exe"
for %%d in (miniforge3 miniconda3 anaconda3) do call :try "%UserProfile%\%%d\python.exe"
if not defined PYTHON goto missing

rem Given no argument, run.py would wait for a key as well.
set "COMMAND="
if "%~1"=="" set "COMMAND=serve"
"%PYTHON%" %CHOICE% run.py %COMMAND% %*
set "STATUS=%errorlevel%"
if "%STATUS%"=="0" exit /b 0
if "%STATUS%"=="3" goto explain
goto stay

:version
set "VERSION=%1"
set "FOLDER=Python%VERSION:.=%"
call :try py -%VERSION%
call :try "%LocalAppData%\Programs\Python\%FOLDER%\python.exe"
call :try "%LocalAppData%\Python\pythoncore-%VERSION%-64\python.exe"
call :try "%ProgramFiles%\%FOLDER%\python.exe"
call :try "%SystemDrive%\%FOLDER%\python.exe"
exit /b

:try
rem The Microsoft Store's stand-in fails this, as an old Python does.
if defined PYTHON exit /b
call "%~1" %2 run.py fits <nul >nul 2>nul
if not "%errorlevel%"=="0" exit /b
set "PYTHON=%~1"
set "CHOICE=%2"
exit /b

:missing
echo Tasban needs %NEEDED%, and did not find it.
set "STATUS=3"
:explain
echo What to do is in docs\help.html, which is opening in your browser.
start "" "%~dp0docs\help.html"
goto stay

:zipped
rem Windows took only this file out of the zip. A console garbles Persian, so the file is a page too.
echo Close this window. Right-click the zip file, choose Extract All, and start Tasban there.
copy /y "%~f0" "%TEMP%\Tasban.html" >nul
start "" "%TEMP%\Tasban.html"
set "STATUS=3"

:stay
pause
exit /b %STATUS%

-->
<p lang="en">Tasban cannot start from inside a zip file, or away from its folder. Right-click the
zip file, choose <b>Extract All</b>, and start Tasban in the new folder.</p>
<p lang="fa" dir="rtl">تاس‌بان از داخل فایل زیپ یا بیرون از پوشهٔ خودش اجرا نمی‌شود. روی فایل زیپ
راست‌کلیک کنید، <b>Extract All</b> را بزنید و تاس‌بان را از پوشهٔ تازه اجرا کنید.</p>

@rem <meta charset="utf-8"><style>body{font-size:0}p{font:22px/1.7 Tahoma;margin:2em}</style><!--
@echo off
rem Double-click to run a live class on Windows.
if exist "%~dp0Tasban.bat" goto class
rem Windows took only this file out of the zip. A console garbles Persian, so the file is a page too.
echo Close this window. Right-click the zip file, choose Extract All, and start Tasban there.
copy /y "%~f0" "%TEMP%\Tasban.html" >nul
start "" "%TEMP%\Tasban.html"
pause
exit /b 3

:class
"%~dp0Tasban.bat" class %*

-->
<p lang="en">Tasban cannot start from inside a zip file, or away from its folder. Right-click the
zip file, choose <b>Extract All</b>, and start Tasban in the new folder.</p>
<p lang="fa" dir="rtl">تاس‌بان از داخل فایل زیپ یا بیرون از پوشهٔ خودش اجرا نمی‌شود. روی فایل زیپ
راست‌کلیک کنید، <b>Extract All</b> را بزنید و تاس‌بان را از پوشهٔ تازه اجرا کنید.</p>

#!/bin/sh
# Double-click to start Tasban on macOS. It finds a Python, and hands over to run.py.
here=$(dirname "$0")

stay() {
  printf 'Press Enter to close this window. '
  read -r _
  exit "$1"
}

explain() {
  echo "What to do is in docs/help.html, which is opening in your browser."
  if [ "$(uname)" = Darwin ]; then opener=open; else opener=xdg-open; fi
  "$opener" "$here/docs/help.html"
  stay 3
}

find_python() {
  for version in $versions 3; do
    for python in \
      "$(command -v "python$version")" \
      "/Library/Frameworks/Python.framework/Versions/$version/bin/python3" \
      "/opt/homebrew/bin/python$version" \
      "/usr/local/bin/python$version" \
      "/opt/local/bin/python$version" \
      "$HOME/miniforge3/bin/python$version" \
      "$HOME/miniconda3/bin/python$version" \
      "$HOME/anaconda3/bin/python$version"; do
      # Apple's own is too old, and asking it brings up an offer to install developer tools.
      [ "$python" = /usr/bin/python3 ] && [ "$(uname)" = Darwin ] && continue
      "$python" "$here/run.py" fits </dev/null >/dev/null 2>&1 && return 0
    done
  done
  return 1
}

if [ ! -f "$here/run.py" ]; then
  echo "Unpack the whole zip file, and start Tasban in its own folder."
  echo "همهٔ فایل زیپ را باز کنید و تاس‌بان را از پوشهٔ خودش اجرا کنید."
  stay 3
fi

# A bundle's wheels suit one Python. Otherwise the newest comes last: it may lack wheels.
versions="3.13 3.14 3.12 3.11"
needed="Python 3.11 or newer"
if [ -f "$here/wheels/target.txt" ]; then
  read -r versions system <"$here/wheels/target.txt"
  needed="Python $versions ($system), for which this folder was packed"
fi
if ! find_python; then
  echo "Tasban needs $needed, and did not find it."
  explain
fi

# Given no argument, run.py would wait for a key as well.
[ $# -eq 0 ] && set -- serve
"$python" "$here/run.py" "$@"
status=$?
[ "$status" -eq 0 ] && exit 0
[ "$status" -eq 3 ] && explain
stay "$status"

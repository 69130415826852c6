"""All that needs a server or a disk. Nothing else in the package imports it."""

import sys

# Jupyter's packages import jsonschema, which would spend two seconds in each of our processes on
# building this optional grammar. It checks international addresses, which no schema of theirs has.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]

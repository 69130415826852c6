"""One classroom server for each teacher: jupyterhub -f jupyterhub_config.py

Teachers sign in with the machine's own accounts. Pupils never sign in.
"""

import os
import sys

c = get_config()  # noqa: F821

# Where teachers and pupils reach the Hub, such as through nginx.conf beside this file.
public_url = os.environ.get("TASBAN_PUBLIC_URL", "https://tasban.example.org")

c.JupyterHub.bind_url = "http://127.0.0.1:8000"
c.Authenticator.allowed_users = set(os.environ.get("TASBAN_TEACHERS", "").split())

# Each server keeps its rooms in its own teacher's home folder.
c.Spawner.cmd = [sys.executable, "-m", "tasban", "serve", "--class", "--hub"]
c.Spawner.args = ["--public-url", public_url]
c.Spawner.http_timeout = 60

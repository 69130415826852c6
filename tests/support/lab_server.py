"""`tasban lab` on a folder, with none of the open tabs that another test left."""

from browsing import free_port, running


def running_lab(folder, workspaces):
    env = {"JUPYTERLAB_WORKSPACES_DIR": str(workspaces)}
    return running("-m", "tasban", "lab", folder, "--no-browser", "--port", free_port(), env=env)

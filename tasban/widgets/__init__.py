"""The anywidget host: views in JupyterLab, and on pages published with Voilà."""

"""The browser host, which runs views on Pyodide, and what writes a site or a file for it."""

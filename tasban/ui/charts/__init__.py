"""Charts, of two kinds.

Charts with axes are SVG, which serves a page, the wall and paper with no script: `canvas` has the
shapes and `axes` the axes. The charts that an explorer gives as `figures` are plotly JSON: `figure`
has what they share.
"""

# micromamba create -f environment.yml, then: micromamba run -n tasban tasban serve
name: tasban
channels:
  - conda-forge
dependencies:
  - python>=3.11
  - anywidget>=0.9.18,<0.12
  - babel>=2.14
  - cattrs>=24.1
  - ipykernel>=6.29
  - ipython>=8.13
  - ipywidgets>=8.1,<9
  - jupyterlab>=4.2,<5
  - numpy>=1.26
  - openpyxl>=3.1
  - platformdirs>=3
  - plotly>=6,<8
  - psutil>=5.9
  - segno>=1.6
  - voila>=0.5.8,<0.6
  - pip
  - pip:
      - --editable .

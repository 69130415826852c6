# micromamba create -f environment.yml, then: micromamba run -n tasban tasban serve
name: tasban
channels:
  - conda-forge
dependencies:
  - python>=3.11
  - anywidget>=0.9.18,<0.12
  - babel>=2.14
  - cattrs>=24.1
  - charset-normalizer>=3.4
  - filelock>=3.13
  - ipykernel>=6.29
  - ipython>=8.13
  - ipywidgets>=8.1,<9
  - jinja2>=3.1
  - jupyter_client>=8,<9
  - jupyter_server>=2.14,<3
  - jupyterlab>=4.2,<5
  - latex2mathml>=3.77
  - nbconvert>=7.1,<8
  - nbformat>=5.9,<6
  - numpy>=1.26
  - openpyxl>=3.1
  - platformdirs>=3
  - plotly>=6,<8
  - psutil>=5.9
  - pyzmq>=25
  - segno>=1.6
  - tornado>=6.4,<7
  - traitlets>=5.10,<6
  - truststore>=0.10
  - voila>=0.5.8,<0.6
  - wakepy>=1
  - xlsxwriter>=3.1
  - pip
  - pip:
      - jdatetime>=5
      - --editable .

name: oddsaudit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - numpy>=2.2
  - scipy>=1.15
  - pandas>=2.2
  - statsmodels>=0.14.4
  - numba>=0.61
  - matplotlib-base>=3.10
  - jinja2>=3.1
  - weasyprint>=69 # brings Pango
  - pydantic>=2.10
  - typer>=0.16
  - rich>=13.9
  - pyyaml>=6
  - pylatexenc>=2.10
  - openpyxl>=3.1
  - defusedxml>=0.7
  - filelock>=3.16
  - packaging<26 # Snakemake's own pin
  - pip
  - pip:
      - snakemake>=9.27,<10
      - snakemake-executor-plugin-slurm>=2.8
      - ziamath>=0.12

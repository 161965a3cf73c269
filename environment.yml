# pyproject.toml lists the same packages. Lower bounds admit Colab's versions.
name: ml-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - pip
  - chardet>=7.0
  - cheroot>=10.0
  - dateparser>=1.2
  - filelock>=3.13
  - flask>=3.1
  - ipython>=7.34
  - ipywidgets>=7.7
  - jinja2>=3.1
  - joblib>=1.3
  - jupyter>=1.0
  - latex2mathml>=3.77
  - markdown-it-py>=3.0
  - matplotlib>=3.8
  - mdit-py-plugins>=0.4
  - myst-nb>=1.2
  - nbgrader>=0.9.5
  - nbval>=0.11
  - nh3>=0.3
  - numpy>=2.0
  - openpyxl>=3.1
  - pandas>=2.2
  - pillow>=10.0
  - platformdirs>=4.0
  - plotly>=5.24
  - psutil>=5.9
  - python-dateutil>=2.8
  - scikit-learn>=1.6
  - scipy>=1.11
  - seaborn>=0.13
  - sphinx>=8.0
  - sphinx-book-theme>=1.1
  - pytorch-cpu>=2.6
  - torchvision>=0.21
  - tqdm>=4.66
  # For make test
  - hypothesis>=6.100
  - mypy>=1.11
  - packaging>=23
  - pytest>=8.0
  - pytest-xdist>=3.5
  - pyyaml>=6.0
  - ruff>=0.9
  - selenium>=4.20
  # The course itself. On Linux this adds the sandbox's two pure-Python bindings.
  - pip:
      - --editable .

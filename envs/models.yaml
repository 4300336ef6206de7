channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:  # the versions of requirements.lock, so that both ways of running give the same bytes
      - filelock==4.7.0
      - jinja2==3.1.6
      - matplotlib==3.11.2
      - numba==0.68.1
      - numpy==2.4.6
      - pandas==3.1.2
      - pydantic==2.14.4
      - pyyaml==6.0.5
      - safetensors==0.8.0
      - scikit-learn==1.9.1
      - scipy==1.17.1
      - spacy==3.8.21
      - torch==2.13.0
      - transformers==5.27.1

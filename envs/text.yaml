channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:  # the versions of requirements.lock, so that both ways of running give the same bytes
      - beautifulsoup4==4.15.0
      - gensim==4.4.0
      - lxml==6.2.1
      - nltk==3.10.4
      - numpy==2.4.6
      - openpyxl==3.1.5
      - pdfminer-six==20260107
      - psutil==7.2.2
      - pydantic==2.14.4
      - pypdfium2==5.16.1
      - requests==2.34.2
      - safetensors==0.8.0
      - scipy==1.17.1
      - spacy==3.8.21

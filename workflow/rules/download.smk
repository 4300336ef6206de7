# These run on the submitting host, since compute nodes often have no network. They have no source digest, and
# read `mirror` from the config, so that neither an edit nor another mirror repeats a download.


rule download:
    output:
        file=PATHS.download,
    log:
        f"{PATHS.download_logs}/{{source}}.log",
    wildcard_constraints:
        source=match_any(SOURCES),
    retries: 0
    localrule: True
    conda:
        "../../envs/text.yaml"
    resources:
        connections=1,
    script:
        "../scripts/download.py"


rule download_pdfs:
    input:
        archive=PATHS.anthology,
    output:
        # The PDFs are not outputs: Snakemake would delete them all after one failure.
        manifest=PATHS.pdf_manifest,
    log:
        f"{PATHS.download_logs}/pdfs-{PLAN.config.corpus.anthology_pdfs}.log",
    retries: 0
    localrule: True
    conda:
        "../../envs/text.yaml"
    resources:
        connections=2,
    params:
        settings={"selection": PLAN.config.corpus.anthology_pdfs},
    script:
        "../scripts/download_pdfs.py"


rule download_encoder:
    output:
        directory=directory(PATHS.encoder),
    log:
        f"{PATHS.download_logs}/encoders/{{name}}/{{revision}}.log",
    wildcard_constraints:
        revision="[^/]+",
    retries: 0
    localrule: True
    conda:
        "../../envs/models.yaml"
    resources:
        connections=2,
    script:
        "../scripts/download_encoder.py"


rule fetch:
    """Download what the default target needs, and retry missing PDFs. `resources` can then be a `mirror`."""
    input:
        files=downloads.list_main_downloads(PLAN),
        manifest=corpus.get_pdf_manifests(PLAN),
    log:
        f"{PATHS.download_logs}/fetch.log",
    retries: 0
    localrule: True
    conda:
        "../../envs/text.yaml"
    resources:
        connections=2,
    script:
        "../scripts/fetch_missing.py"


# The same, with the downloads of every other recipe.
use rule fetch as fetch_all with:
    input:
        files=downloads.list_all_downloads(PLAN),
        manifest=rules.fetch.input.manifest,

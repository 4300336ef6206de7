# From the user's papers to the graph.

READ_PAPERS = RESOLVER.add_rule("read_papers", graph.describe_read_papers, "{shard}")
EXTRACT_PAPERS = RESOLVER.add_rule("extract_papers", graph.describe_extract_papers, "{shard}")
BUILD_GRAPH = RESOLVER.add_rule("build_graph", graph.describe_build_graph)


rule read_papers:
    input:
        **READ_PAPERS.track_inputs(),
    output:
        papers=PATHS.paper_texts,
    log:
        READ_PAPERS.log,
    conda:
        "../../envs/text.yaml"
    resources:
        slots=1,
        mem_mb=READ_PAPERS.get_memory_mb,
        runtime=READ_PAPERS.get_runtime_minutes,
    params:
        settings=READ_PAPERS.get_settings,
    script:
        "../scripts/read_papers.py"


rule extract_papers:
    input:
        **EXTRACT_PAPERS.track_inputs(
            model=graph.get_graph_model,
            papers=PATHS.paper_texts,
        ),
    output:
        papers=PATHS.paper_annotations,
    log:
        EXTRACT_PAPERS.log,
    conda:
        "../../envs/models.yaml"
    resources:
        gpu=GPUS_PER_JOB,
        slots=1,
        mem_mb=EXTRACT_PAPERS.get_memory_mb,
        runtime=EXTRACT_PAPERS.get_runtime_minutes,
    params:
        settings=EXTRACT_PAPERS.get_settings,
    script:
        "../scripts/extract_papers.py"


rule build_graph:
    input:
        **BUILD_GRAPH.track_inputs(
            shards=graph.get_annotated_shards,
        ),
    output:
        page=PATHS.graph_page,
        data=PATHS.graph_data_files,
    log:
        BUILD_GRAPH.log,
    conda:
        "../../envs/text.yaml"
    resources:
        slots=1,
        mem_mb=BUILD_GRAPH.get_memory_mb,
        runtime=BUILD_GRAPH.get_runtime_minutes,
    params:
        settings=BUILD_GRAPH.get_settings,
    script:
        "../scripts/build_graph.py"

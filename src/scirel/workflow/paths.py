"""The path of every artefact, as a pattern whose braces are the rules' wildcards."""

from pathlib import Path

from scirel.workflow.downloads import sources

STATE_DIRECTORY = Path(".snakemake/scirel")  # caches only, so it is safe to delete
PAIR_DATA = "documents"  # the value of the `data` wildcard for the dataset of the pair classifiers


class Paths:
    def __init__(self, results: str, resources: str, anthology_pdfs: str) -> None:
        """The parameters are the config keys `results`, `resources` and `corpus.anthology_pdfs`."""
        self.results = results
        self.resources = resources

        self.download = f"{resources}/{{source}}"
        self.anthology = self.download.format(source=sources.ANTHOLOGY)
        self.pdf_manifest = f"{resources}/acl-anthology/pdfs-{anthology_pdfs}.jsonl"
        self.encoder = f"{resources}/encoders/{{name}}/{{revision}}"
        self.download_logs = f"{resources}/logs"

        self.abstracts = f"{results}/corpus/abstracts.jsonl"
        self.corpus_shard = f"{results}/corpus/shards/{{shard}}.jsonl"
        self.corpus_text = f"{results}/corpus/text"
        self.pdf_outcomes = f"{results}/corpus/pdfs.tsv"
        self.tokens = f"{results}/corpus/tokens{{suffix}}.txt"
        self.tokens_summary = f"{results}/corpus/tokens{{suffix}}.json"

        self.vectors_text = f"{results}/embeddings/{{embedding}}.txt"
        self.vectors = f"{results}/embeddings/{{embedding}}.safetensors"
        self.vectors_summary = f"{results}/embeddings/{{embedding}}.json"
        self.vectors_coverage = f"{results}/embeddings/coverage/{{embedding}}.json"
        self.lexicon = f"{results}/linguistics/lexicon.json"

        self.documents = f"{results}/datasets/{{data}}/{{set}}.{{split}}.jsonl"
        self.merged_documents = self.documents.replace("{set}.{split}", "merged.train")
        self.skipped_documents = f"{results}/datasets/{{data}}/{{set}}.{{split}}.skipped.txt"
        self.document_schema = f"{results}/datasets/{{data}}/task.json"
        self.unlabeled_text = f"{results}/datasets/{{data}}/unlabelled.jsonl"
        self.pair_documents = self.documents.replace("{data}", PAIR_DATA)
        self.merged_pair_documents = self.merged_documents.format(data=PAIR_DATA)
        self.pairs = f"{results}/datasets/{{set}}.{{split}}.jsonl"
        self.merged_pairs = self.pairs.format(set="merged", split="train")
        self.skipped_pairs = f"{results}/datasets/{{set}}.{{split}}.skipped.txt"
        self.pair_schema = f"{results}/datasets/task.json"

        self.recipes = f"{results}/recipes"
        self.unknown_recipe_file = f"{self.recipes}/{{name}}/{{file}}"
        recipe = f"{self.recipes}/{{recipe}}"
        self.member = f"{recipe}/members/{{member}}"
        self.member_scores = f"{recipe}/member_scores/{{set}}.npy"
        self.thresholds = f"{recipe}/thresholds.json"
        self.teacher_labels = f"{recipe}/labelled/{{shard}}.jsonl"
        self.prediction_lines = f"{recipe}/predictions/{{set}}.txt"
        self.predicted_documents = f"{recipe}/predictions/{{set}}.jsonl"
        self.member_predictions = f"{recipe}/member_predictions/{{set}}.json"
        self.fold_scores = f"{recipe}/folds/{{fold}}.{{member}}.json"
        self.fold_documents = f"{recipe}/folds/{{fold}}.jsonl"
        self.cv_documents = f"{recipe}/cv_predictions.jsonl"
        self.cv_member_predictions = f"{recipe}/cv_member_predictions.json"
        self.scores = f"{recipe}/scores.json"
        self.cv_scores = f"{recipe}/cv.json"
        self.scores_text = f"{recipe}/scores.txt"
        self.staged_model = f"{recipe}/model.new"
        self.model = f"{recipe}/model"

        self.paper_texts = f"{results}/papers/text/{{shard}}.jsonl"
        self.paper_annotations = f"{results}/papers/extracted/{{shard}}.jsonl"
        self.graph_page = f"{results}/graph/index.html"
        data_files = ("documents.jsonl", "graph.graphml", "terms.tsv", "relations.tsv", "evidence.tsv", "papers.tsv")
        self.graph_data_files = [f"{results}/graph/{name}" for name in data_files]

        self.main_scores = f"{results}/ensemble_f1.txt"
        self.table = f"{results}/tables/{{table}}.tsv"
        self.search_table = self.table.format(table="search")
        self.best_sample = f"{results}/tables/search_best.yaml"
        self.report = f"{results}/report.html"
        self.logs = f"{results}/logs"

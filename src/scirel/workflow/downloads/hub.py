"""Fetching a pretrained encoder from the Hugging Face hub, so that training runs offline."""

import errno
import logging
import shutil
import stat
from pathlib import Path
from urllib.parse import urlsplit

from scirel.core.errors import ScirelError
from scirel.core.files import read_json, write_json

log = logging.getLogger(__name__)

CONFIG_AND_TOKENIZER_PATTERNS = ["*.json", "*.txt", "*.model", "*.codes"]
VOCABULARY_PATTERNS = ["tokenizer.json", "vocab.*", "*.model"]
# The name of an unsharded weights file, and the pattern that also matches its shards. The first is preferred.
WEIGHTS_PATTERNS = {"model.safetensors": "model*.safetensors", "pytorch_model.bin": "pytorch_model*.bin"}
SAFETENSORS_FILES = frozenset({"model.safetensors", "model.safetensors.index.json"})
FILE_SYSTEM_ERROR_NUMBERS = frozenset({errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EACCES})
ORIGIN_FILE_NAME = "origin.json"


def fetch_encoder(name: str, revision: str, output_directory: Path, mirror_directory: Path | None) -> None:
    """Copy `mirror_directory` to `output_directory` if it exists, else download the repository `name`.

    If the download fails, as it does under `HF_HUB_OFFLINE`, the hub's local cache is used. Except for a mirror,
    the file `ORIGIN_FILE_NAME` records the commit that `revision` resolves to.
    """
    if mirror_directory and mirror_directory.is_dir():
        _copy_writable_tree(mirror_directory, output_directory)
        return
    from huggingface_hub import is_offline_mode

    # Snakemake deletes the output directory of a failed job, so a resumable download needs another directory.
    partial_directory = output_directory.with_name(f"{output_directory.name}.part")
    try:
        commit = _download_snapshot(name, revision, partial_directory)
    except Exception as error:  # the hub's exceptions have no narrower base class
        if isinstance(error, OSError) and error.errno in FILE_SYSTEM_ERROR_NUMBERS:
            raise
        commit = _copy_cached_snapshot(name, revision, partial_directory)
        if commit is None:
            raise ScirelError(_format_download_error(error, name, revision, mirror_directory)) from error
        if not is_offline_mode():
            log.warning("Cannot download %s (%s). Using the cached commit %s.", name, type(error).__name__, commit)
    shutil.rmtree(partial_directory / ".cache", ignore_errors=True)
    write_json(partial_directory / ORIGIN_FILE_NAME, {"name": name, "commit": commit})
    partial_directory.replace(output_directory)


def _copy_writable_tree(source_directory: Path, output_directory: Path) -> None:
    """`source_directory` may be read-only, and `copytree` copies the mode of each directory."""
    shutil.copytree(source_directory, output_directory, dirs_exist_ok=True, copy_function=shutil.copyfile)
    for directory in (output_directory, *output_directory.rglob("*/")):
        directory.chmod(directory.stat().st_mode | stat.S_IWUSR)


def _download_snapshot(name: str, revision: str, output_directory: Path) -> str | None:
    """Download the config, the tokenizer and one format of weights, and return the commit of `revision`."""
    from huggingface_hub import HfApi

    api = HfApi()
    model_info = api.model_info(name, revision=revision)
    file_names = {file.rfilename for file in model_info.siblings or []}
    weights_name = "model.safetensors" if file_names & SAFETENSORS_FILES else "pytorch_model.bin"
    api.snapshot_download(
        name,
        revision=model_info.sha,
        local_dir=output_directory,
        allow_patterns=[*CONFIG_AND_TOKENIZER_PATTERNS, WEIGHTS_PATTERNS[weights_name]],
        ignore_patterns="*/*",
    )
    return model_info.sha


def _copy_cached_snapshot(name: str, revision: str, output_directory: Path) -> str | None:
    """Copy the encoder from the hub's cache, and return its commit. Return None if the cache has no complete copy."""
    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    try:
        config_path = try_to_load_from_cache(name, "config.json", revision=revision)
    except HFValidationError:
        return None
    if not isinstance(config_path, str):
        return None
    snapshot_directory = Path(config_path).parent
    weights_paths = _find_complete_weights(snapshot_directory)
    if not weights_paths or not _match_files(snapshot_directory, VOCABULARY_PATTERNS):
        return None
    shutil.rmtree(output_directory, ignore_errors=True)  # an interrupted download may be of another commit
    output_directory.mkdir(parents=True)
    for path in [*_match_files(snapshot_directory, CONFIG_AND_TOKENIZER_PATTERNS), *weights_paths]:
        shutil.copyfile(path, output_directory / path.name)
    return snapshot_directory.name


def _find_complete_weights(directory: Path) -> list[Path]:
    """Return the files of the first format of weights that `directory` has in full, or an empty list."""
    for weights_name in WEIGHTS_PATTERNS:
        index_path = directory / f"{weights_name}.index.json"
        file_names = set(read_json(index_path)["weight_map"].values()) if index_path.is_file() else {weights_name}
        paths = [directory / file_name for file_name in sorted(file_names)]
        if all(path.is_file() for path in paths):
            return paths
    return []


def _match_files(directory: Path, patterns: list[str]) -> list[Path]:
    return [path for pattern in patterns for path in directory.glob(pattern) if path.is_file()]


def _format_download_error(error: Exception, name: str, revision: str, mirror_directory: Path | None) -> str:
    from huggingface_hub.constants import ENDPOINT

    from scirel.workflow.downloads.hub_errors import describe_hub_error

    cause = describe_hub_error(error, f"{ENDPOINT}/{name}")
    mirror_note = f" The mirror has no {mirror_directory}." if mirror_directory else ""
    return f"Cannot download {name} at {revision} from {urlsplit(ENDPOINT).netloc}: {cause}{mirror_note}"

"""Reading an encoder's directory. It is untrusted: no code in it is run, and no file that it names is opened."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer

from scirel.core.errors import ScirelError
from scirel.core.files import read_json, write_json, write_lines
from scirel.inference.errors import summarize_exception
from scirel.inference.tokenization import SubwordTokenizer
from scirel.modeling.encoder.bert import build_empty_bert, parse_bert_config

CONFIG_FILE = "config.json"
TOKENIZER_CONFIG_FILE = "tokenizer_config.json"
SAVED_TOKENIZER_FILE = "subwords.json"
VOCABULARY_PATTERNS = ("*.txt", "*.model", "*.codes", "vocab.json", "tokenizer.json", "*tokens*.json")
# Settings whose keys match this select code, kernels or other files.
UNSAFE_KEY = re.compile(r"auto_map|^custom|implementation|kernels|quantization|transformers_weights|_(?:files?|path)$")
PATH_KEYS = ("vocab", "merges", "init_inputs")  # some tokenizers also accept a path under these
KERNEL_DOWNLOADING_TYPES = ("mra", "yoso", "rwkv")
RESERVED_POSITION_COUNT = 2  # RoBERTa reserves two positions for padding
PROBE_TEXT = "We use the model of the data."


class Checkpoint:
    def __init__(
        self, directory: Path, dropped_layers: int = 0, is_saved: bool = False, is_split: bool = False
    ) -> None:
        """Read the config in `directory`, without its top `dropped_layers`.

        `is_saved` means that `directory` is in a saved model, and `is_split` that a `LayerStack` will run the layers.
        With both, BERT and RoBERTa load without transformers.
        """
        self.directory = directory
        self.is_saved = is_saved
        with self._wrap_errors("config"):
            self._settings = _remove_unsafe_keys(read_json(directory / CONFIG_FILE))
            self._bert_config = parse_bert_config(self._settings) if is_saved and is_split else None
            self.config: Any = self._bert_config or self._build_transformers_config()
        layer_count = self.config.num_hidden_layers
        if dropped_layers >= layer_count:
            raise ScirelError(f"dropped_layers: is {dropped_layers}, but {directory} has only {layer_count} layers.")
        if dropped_layers:
            self.config.num_hidden_layers -= dropped_layers

    @cached_property
    def subwords(self) -> SubwordTokenizer:
        with self._wrap_errors("tokenizer"):
            tokenizer = Tokenizer.from_str(self._serialized_tokenizer)
            max_length = (tokenizer.truncation or {})["max_length"]
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True
        padding_id = getattr(self.config, "pad_token_id", None) or 0
        return SubwordTokenizer(tokenizer, max_length, padding_id, self.directory)

    def load_pretrained_model(self) -> torch.nn.Module:
        with self._wrap_errors("weights"):
            body, loading_info = _import_transformers().AutoModel.from_pretrained(
                self.directory,
                config=self.config,
                dtype=torch.float32,
                local_files_only=True,
                trust_remote_code=False,
                output_loading_info=True,
            )
        missing_keys = sorted(key for key in loading_info["missing_keys"] if not key.startswith("pooler."))
        if missing_keys:
            raise ScirelError(
                f"{self.directory}: its weights do not fit a `{self.config.model_type}` model: "
                f"{len(missing_keys)} are missing, such as {missing_keys[0]}."
            )
        subword_count = self.subwords.tokenizer.get_vocab_size(with_added_tokens=False)
        if subword_count > self.config.vocab_size:
            raise ScirelError(
                f"{self.directory}: its tokenizer has {subword_count:,} subwords, more than its weights have."
            )
        return body

    def build_empty_model(self) -> torch.nn.Module:
        """Return an encoder with uninitialized weights."""
        with self._wrap_errors("config"):
            if self._bert_config:
                return build_empty_bert(self._bert_config)
            from transformers.initialization import no_init_weights

            model_class = _import_transformers().AutoModel
            with no_init_weights():
                return model_class.from_config(self.config, dtype=torch.float32, trust_remote_code=False)

    def save_config_and_tokenizer(self, output_directory: Path) -> None:
        write_json(output_directory / CONFIG_FILE, self._settings)
        write_lines(output_directory / SAVED_TOKENIZER_FILE, [self._serialized_tokenizer])

    def _build_transformers_config(self) -> Any:
        config_classes = _import_transformers().CONFIG_MAPPING
        model_type = self._settings["model_type"]
        if model_type not in config_classes or model_type in KERNEL_DOWNLOADING_TYPES:
            raise ScirelError(f"{self.directory}: a `{model_type}` model needs external code, which is never run.")
        if config_classes[model_type].sub_configs:
            raise ScirelError(f"{self.directory}: a `{model_type}` model is not a plain text encoder.")
        return config_classes[model_type].from_dict(deepcopy(self._settings))

    @cached_property
    def _serialized_tokenizer(self) -> str:
        """The tokenizer as JSON, in which the truncation length records the encoder's limit."""
        with self._wrap_errors("tokenizer"):
            if self.is_saved and (self.directory / SAVED_TOKENIZER_FILE).exists():
                return (self.directory / SAVED_TOKENIZER_FILE).read_text(encoding="utf-8")
            wrapper = self._load_transformers_tokenizer()
            if set(wrapper(PROBE_TEXT)["input_ids"]) <= set(wrapper.all_special_ids):
                raise ScirelError(f"{self.directory}: has no tokenizer files, or they have no word of {PROBE_TEXT!r}")
            tokenizer: Tokenizer = wrapper.backend_tokenizer
            tokenizer.no_padding()
            position_count = getattr(self.config, "max_position_embeddings", 2**20) - RESERVED_POSITION_COUNT
            tokenizer.enable_truncation(min(wrapper.model_max_length, position_count))
            return tokenizer.to_str()

    def _load_transformers_tokenizer(self) -> Any:
        """Load from a temporary copy that has only the vocabulary files and the safe settings."""
        settings_path = self.directory / TOKENIZER_CONFIG_FILE
        settings = _remove_unsafe_keys(read_json(settings_path)) if settings_path.exists() else {}
        # BERT's tokenizer lower-cases by default. A saved model keeps the behavior that it was trained with.
        if not self.is_saved and "do_lower_case" not in settings and _is_cased(self.directory / "vocab.txt"):
            settings["do_lower_case"] = False
        with tempfile.TemporaryDirectory() as copy_directory:
            for path in {path for pattern in VOCABULARY_PATTERNS for path in self.directory.glob(pattern)}:
                if path.name == "special_tokens_map.json":  # its keys become settings too
                    write_json(Path(copy_directory, path.name), _remove_unsafe_keys(read_json(path)))
                else:
                    shutil.copyfile(path, Path(copy_directory, path.name))
            write_json(Path(copy_directory, CONFIG_FILE), self._settings)
            write_json(Path(copy_directory, TOKENIZER_CONFIG_FILE), settings)
            tokenizer_class = _import_transformers().AutoTokenizer
            return tokenizer_class.from_pretrained(copy_directory, local_files_only=True, trust_remote_code=False)

    @contextmanager
    def _wrap_errors(self, component: str) -> Iterator[None]:
        """Convert any exception in the block to a `ScirelError` that names `component`."""
        try:
            yield
        except ScirelError:
            raise
        except Exception as error:  # these libraries raise many types, including a bare `Exception`
            cause = summarize_exception(error)
            raise ScirelError(f"{self.directory}: cannot read the encoder's {component} ({cause}).") from error


@cache
def _import_transformers() -> Any:
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers


def _remove_unsafe_keys(settings: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if key not in PATH_KEYS and not UNSAFE_KEY.search(key)}


def _is_cased(vocabulary_path: Path) -> bool:
    """Return whether more than 1% of the entries of `vocabulary_path` start with a capital."""
    words = vocabulary_path.read_text(encoding="utf-8").split() if vocabulary_path.exists() else []
    return sum(word[0].isupper() for word in words) > len(words) / 100

"""Writing Label Studio tasks to import, with predictions to correct, and their labeling configuration."""

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any
from xml.sax.saxutils import quoteattr

from scirel.core.document import Document, Relation, Term
from scirel.core.errors import ScirelError
from scirel.core.files import STANDARD_STREAM, open_atomic, write_lines
from scirel.formats.annotations.builder import DEFAULT_TERM_TYPE
from scirel.formats.annotations.export_state import build_export_state
from scirel.formats.documents import get_link_directory

Result = Mapping[str, Any]  # Label Studio's name for one span, relation or other item of an annotation

EXPORT_STATE_KEY = "scirel"  # in a task's `data`
# Characters that XML forbids, the `$` with which Label Studio starts a variable, and a `%` that looks like an escape.
RESERVED_CHARACTER_PATTERN = re.compile("[$\x00-\x1f\ud800-\udfff\ufffe\uffff]|%(?=[0-9A-F]{2})")
WRITTEN_CONFIG_PATTERN = re.compile(
    r"<View>\n<Relations>(?:<Relation value=(?:\"[^\"]*\"|'[^']*')/>)*</Relations>\n"
    r"<Labels name=\"label\" toName=\"text\">(?:<Label value=(?:\"[^\"]*\"|'[^']*')/>)*</Labels>\n"
    r'<Text name="text" value="\$text"/>\n</View>\n'
)


def write_label_studio(
    path: Path, documents: Iterable[Document], extra_types: Iterable[str] = (), extra_labels: Iterable[str] = ()
) -> None:
    """Write `documents` to `path` as tasks, and their labeling configuration to `path` with `.xml` appended.

    The configuration also offers `extra_types` and `extra_labels`.
    """
    config_path = Path(f"{path}.xml")
    is_stream = str(path) == STANDARD_STREAM or (path.exists() and not path.is_file())
    if not is_stream:
        _check_config_replaceable(config_path)
    term_types = set(extra_types)
    labels = set(extra_labels)
    link_directory = get_link_directory(path)
    with open_atomic(path) as stream:
        stream.write("[")
        for index, document in enumerate(documents):
            term_types |= {term.type or DEFAULT_TERM_TYPE for term in document.terms}
            labels |= {relation.label for relation in document.relations if relation.label}
            stream.write(",\n" if index else "\n")
            stream.write(json.dumps(_build_task(document, link_directory), ensure_ascii=False))
        stream.write("\n]\n")
    if not is_stream:
        _write_labeling_config(config_path, map(escape_name, term_types), map(escape_name, labels))


def escape_name(name: str) -> str:
    """Replace each character of the type or label `name` that a labeling configuration cannot have, as in `%24`."""
    return RESERVED_CHARACTER_PATTERN.sub(lambda match: f"%{ord(match[0]):02X}", name)


def unescape_name(name: Any) -> Any:
    """Invert `escape_name`, if `name` is a string."""
    if not isinstance(name, str):
        return name
    return re.sub(r"%(2[45]|[01][0-9A-F]|D[89A-F][0-9A-F]{2}|FFF[EF])", lambda match: chr(int(match[1], 16)), name)


def _check_config_replaceable(path: Path) -> None:
    if not path.exists():
        return
    if not path.is_file() or not WRITTEN_CONFIG_PATTERN.fullmatch(path.read_text("utf-8", errors="replace")):
        raise ScirelError(f"{path}: was not written by scirel, so it is not replaced. Give --out another name.")


def _write_labeling_config(path: Path, term_types: Iterable[str], labels: Iterable[str]) -> None:
    relation_tags = "".join(f"<Relation value={quoteattr(label)}/>" for label in sorted(labels))
    type_tags = "".join(f"<Label value={quoteattr(term_type)}/>" for term_type in sorted(term_types))
    lines = [
        "<View>",
        f"<Relations>{relation_tags}</Relations>",
        f'<Labels name="label" toName="text">{type_tags}</Labels>',
        '<Text name="text" value="$text"/>',
        "</View>",
    ]
    write_lines(path, lines)


def _build_task(document: Document, link_directory: Path) -> dict[str, Any]:
    results = [_build_term_result(term, document.text) for term in document.terms]
    results += map(_build_relation_result, document.relations)
    state = build_export_state(document, link_directory)
    task_data = {"text": document.text, "document": document.id, EXPORT_STATE_KEY: state}
    return {"data": task_data, "predictions": [{"result": results}]}


def _build_term_result(term: Term, text: str) -> Result:
    term_type = escape_name(term.type or DEFAULT_TERM_TYPE)
    value = {"start": term.start, "end": term.end, "text": term.text, "labels": [term_type]}
    if term.fragments:
        value["fragments"] = term.fragments
        value["text"] = " ".join(text[start:end] for start, end in term.fragments)
    result = {"id": term.id, "from_name": "label", "to_name": "text", "type": "labels", "value": value}
    return _add_score(result, term.score)


def _build_relation_result(relation: Relation) -> Result:
    result = {
        "type": "relation",
        "from_id": relation.head,
        "to_id": relation.tail,
        "direction": "bi" if relation.symmetric else "right",
        "labels": [escape_name(relation.label)] if relation.label else [],
    }
    return _add_score(result, relation.score)


def _add_score(result: Result, score: float | None) -> Result:
    return result if score is None else {**result, "score": score}

"""BioC XML: documents of passages, with mentions, and with relations between mentions or between concept ids."""

import re
from typing import Any

from scirel.core.document import Span
from scirel.core.errors import ScirelError, prefix_error_location
from scirel.formats.annotations.builder import DocumentBuilder, SkippedCounts
from scirel.formats.bibliography.record import parse_doi, parse_year
from scirel.formats.concept_relations import ConceptRelation, Mention, add_concept_relations
from scirel.formats.rows import DocumentResults
from scirel.formats.text import InputFile
from scirel.formats.xml_files import get_root_tag, parse_xml

START_PATTERN = re.compile(r"BioC\.dtd|<passage[\s>]")
TITLE_TYPES = ("title", "front")
NON_PROSE_TYPES = ("ref", "table")  # such a passage is read only if it has annotations
LABEL_KEYS = ("type", "relation", "relation type")
CONCEPT_KEYS = ("identifier", "mesh", "concept_id", "ncbi gene")
# The keys of a relation's two concepts in BioRED, PubTator 3, BC5CDR and BioCreative VI.
ARGUMENT_KEYS = (("entity1", "entity2"), ("role1", "role2"), ("chemical", "disease"), ("gene1", "gene2"))
UNSUPPORTED_RELATIONS = "relations that do not link two terms"  # a key of `SkippedCounts`


def is_bioc(input_file: InputFile) -> bool:
    return get_root_tag(input_file) == "collection" and bool(START_PATTERN.search(input_file.leading_text))


def read_bioc(input_file: InputFile, skipped_counts: SkippedCounts) -> DocumentResults:
    for document_number, element in enumerate(parse_xml(input_file).iter("document"), 1):
        location = input_file.format_location(element.sourceline)
        try:
            with prefix_error_location(location):
                builder = _parse_document(element, skipped_counts)
            yield builder.build_document(f"{input_file.document_id}-{document_number}", location, skipped_counts)
        except ScirelError as error:
            yield error


def _get_infons(element: Any) -> dict[str, str]:
    return {infon.get("key", "").lower(): (infon.text or "").strip() for infon in element.iterfind("infon")}


def _get_first_value(infons: dict[str, str], keys: tuple[str, ...]) -> str:
    return next((infons[key] for key in keys if infons.get(key)), "")


def _parse_document(element: Any, skipped_counts: SkippedCounts) -> DocumentBuilder:
    builder = DocumentBuilder(element.findtext("id"), "", complete=element.find(".//relation") is not None)
    mentions = []
    term_ids: dict[tuple[Any, str], str] = {}  # by passage and annotation id. The passage None is the whole document
    for passage in element.iterfind("passage"):
        infons = _get_infons(passage)
        passage_type = infons.get("type", "").lower()
        if passage_type in NON_PROSE_TYPES and passage.find(".//annotation") is None:
            continue
        if passage_type in TITLE_TYPES and not builder.document_fields:
            builder.document_fields = {
                "title": (passage.findtext("text") or "").strip(),
                "year": parse_year(infons.get("year", "")),
                "doi": parse_doi(_get_first_value(infons, ("article-id_doi", "doi", "journal"))),
            }
        separator = "\n\n"
        for block in [passage] if passage.findtext("text") else passage.findall("sentence"):
            block_text = block.findtext("text") or ""
            builder.text += separator if builder.text else ""
            separator = " "
            for annotation in block.iter("annotation"):
                spans = _locate_annotation(annotation, block, len(builder.text))
                annotation_infons = _get_infons(annotation)
                expected_text = annotation.findtext("text") if len(spans) == 1 else None
                term_id = builder.add_term(None, spans, annotation_infons.get("type"), expected_text)
                term_ids[passage, annotation.get("id")] = term_id
                term_ids[None, annotation.get("id")] = term_id
                mentions.append(Mention(term_id, spans[0], _get_first_value(annotation_infons, CONCEPT_KEYS)))
            builder.text += block_text
    skipped_counts["annotations outside a passage's text"] += len(element.findall(".//annotation")) - len(mentions)
    concept_relations = []
    for relation in element.iter("relation"):
        infons = _get_infons(relation)
        label = _get_first_value(infons, LABEL_KEYS)
        passage = next(relation.iterancestors("passage"), None)
        nodes = relation.findall("node")
        if [node.get("role", "").lower() for node in nodes] in (["arg2", "arg1"], ["tail", "head"]):
            nodes.reverse()
        node_ids = [
            term_ids.get((passage, node.get("refid"))) or term_ids.get((None, node.get("refid"))) for node in nodes
        ]
        argument_keys = next((keys for keys in ARGUMENT_KEYS if set(keys) <= infons.keys()), None)
        if argument_keys:
            # PubTator 3 writes "Type|id".
            concepts = [
                infons[key].partition("|")[2] if key.startswith("role") else infons[key] for key in argument_keys
            ]
            concept_relations.append(ConceptRelation(label, *concepts))
        elif len(node_ids) == 2 and all(node_ids):
            builder.add_relation(node_ids[0], node_ids[1], label)
        else:
            skipped_counts[UNSUPPORTED_RELATIONS] += 1
    add_concept_relations(builder, mentions, concept_relations, skipped_counts)
    return builder


def _locate_annotation(annotation: Any, block: Any, block_start: int) -> list[Span]:
    """Return the spans of `annotation` in the document's text, in which the text of `block` is at `block_start`."""
    try:
        block_offset = int(block.findtext("offset") or 0)
        starts = [int(location.get("offset")) - block_offset for location in annotation.iterfind("location")]
        lengths = [int(location.get("length")) for location in annotation.iterfind("location")]
    except (TypeError, ValueError) as error:
        raise ScirelError(
            f"the annotation {annotation.get('id')} has an offset or a length that is no integer."
        ) from error
    if not starts:
        raise ScirelError(f"the annotation {annotation.get('id')} has no <location>.")
    block_text = block.findtext("text") or ""
    mention_text = annotation.findtext("text") or ""
    if len(starts) == 1 and not block_text.startswith(mention_text, starts[0]):  # some tools count UTF-8 bytes
        starts = [len(block_text.encode()[: starts[0]].decode(errors="ignore"))]
        lengths = [len(mention_text)]
    return [(block_start + start, block_start + start + length) for start, length in zip(starts, lengths, strict=True)]

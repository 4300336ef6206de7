from pathlib import Path

from scirel.core.files import read_json
from scirel.formats.documents import load_documents, save_documents
from scirel.models.extractor.thresholds import Thresholds
from scirel.workflow.jobs import job
from scirel.workflow.members import device_of, extractor_family

with job(snakemake) as settings, device_of(snakemake) as device:
    inputs = snakemake.input
    family, chosen = extractor_family(settings["recipe"], inputs), read_json(inputs.thresholds)["thresholds"]
    ensemble = family.load([Path(folder) for folder in inputs.members], device)
    save_documents(
        snakemake.output.documents, family.answer(ensemble, load_documents(inputs.documents), Thresholds(**chosen))
    )
